# Clang's process provides the symbols of Clang and LLVM.
add_library(candor_plugin MODULE
  aspects.cpp
  attribute_spelling.cpp
  attribute_values.cpp
  capture_rules.cpp
  captures.cpp
  code_rules.cpp
  contraction.cpp
  element_types.cpp
  free_functions.cpp
  front_end.cpp
  kernels.cpp
  missing_extensions.cpp
  options.cpp
  short_errors.cpp
  walking.cpp)
add_library(candor_device_parse OBJECT
  device_parse/closures.cpp
  device_parse/device_parse.cpp
  device_parse/diagnostics.cpp
  device_parse/instance.cpp
  device_parse/macros.cpp
  device_parse/matching.cpp
  device_parse/preprocessed.cpp)
# The names of LLVM, which these files use, clash with those of Clang in a batch.
add_library(candor_plugin_pass OBJECT code_hash.cpp device_code.cpp device_variables.cpp embed_pass.cpp roots.cpp)

foreach(part candor_plugin candor_device_parse candor_plugin_pass)
  candor_compile_in_batches(${part})
  target_link_libraries(${part} PRIVATE candor_format candor_llvm_headers)
endforeach()
target_link_libraries(candor_plugin PRIVATE candor_device_parse candor_plugin_pass)
target_link_options(candor_plugin PRIVATE LINKER:--exclude-libs,ALL)
set_target_properties(candor_plugin PROPERTIES PREFIX "" OUTPUT_NAME candor-plugin
                      LIBRARY_OUTPUT_DIRECTORY ${CANDOR_PRIVATE_DIR})
