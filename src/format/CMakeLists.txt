add_library(candor_format STATIC access_model.cpp encoding.cpp footprint.cpp image.cpp message.cpp precompiled.cpp)
target_link_libraries(candor_format PUBLIC candor_diagnostic candor_support)
