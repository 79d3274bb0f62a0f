# Each stand-in lies in a folder of its own, under the name of the vendor's library. tests/with-driver chooses them.
function(candor_add_stand_in backend name version)
  add_library(${backend}_stand_in SHARED common.cpp ${ARGN})
  target_link_libraries(${backend}_stand_in PRIVATE candor_options)
  target_include_directories(${backend}_stand_in PRIVATE ..)
  target_link_options(${backend}_stand_in PRIVATE LINKER:-Bsymbolic)
  set_target_properties(${backend}_stand_in PROPERTIES OUTPUT_NAME ${name} SOVERSION ${version}
                        LIBRARY_OUTPUT_DIRECTORY ${backend})
  add_dependencies(tests ${backend}_stand_in)
endfunction()

candor_add_stand_in(cuda cuda 1 cuda.cpp)
candor_add_stand_in(hip amdhip64 7 hip.cpp)
candor_add_stand_in(level_zero ze_loader 1 level_zero/commands.cpp level_zero/device.cpp level_zero/host_atomics.cpp)
candor_add_stand_in(offload LLVMOffload 22.1 offload.cpp)
candor_add_stand_in(opencl OpenCL 1 opencl.cpp)
