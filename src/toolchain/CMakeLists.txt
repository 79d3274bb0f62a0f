add_library(candor_toolchain STATIC build_failures.cpp cache_folder.cpp lower_process.cpp lowerer.cpp)
target_link_libraries(candor_toolchain PUBLIC candor_format)
