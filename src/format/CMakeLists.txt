add_library(candor_format STATIC encoding.cpp footprint.cpp image.cpp message.cpp precompiled.cpp)
target_link_libraries(candor_format PUBLIC candor_diagnostic candor_support)
