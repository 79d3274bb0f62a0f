target_sources(candor_plugin PRIVATE contraction.cpp kernels.cpp options.cpp)
add_library(candor_device_parse OBJECT
  device_parse/closures.cpp
  device_parse/device_parse.cpp
  device_parse/diagnostics.cpp
  device_parse/instance.cpp
  device_parse/macros.cpp
  device_parse/matching.cpp
  device_parse/preprocessed.cpp)
# The names of LLVM, which these files use, clash with those of Clang in a batch.
add_library(candor_plugin_pass OBJECT code_hash.cpp roots.cpp)

foreach(part candor_device_parse candor_plugin_pass)
  candor_compile_in_batches(${part})
  target_link_libraries(${part} PRIVATE candor_format candor_llvm_headers)
endforeach()
target_link_libraries(candor_plugin PRIVATE candor_device_parse candor_plugin_pass)
