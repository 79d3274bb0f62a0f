add_library(candor_doctor STATIC
  causes/amd.cpp
  causes/compiler.cpp
  causes/device_nodes.cpp
  causes/devices.cpp
  causes/dpcpp.cpp
  causes/intel.cpp
  causes/kernel_driver.cpp
  causes/libraries.cpp
  causes/masks.cpp
  causes/nvidia.cpp
  causes/opencl.cpp
  causes/process.cpp
  causes/wsl.cpp
  child.cpp
  encoding.cpp
  examination.cpp
  files.cpp
  hardware.cpp
  library.cpp
  machine.cpp
  printing.cpp
  program.cpp
  reports.cpp
  system.cpp)
candor_compile_in_batches(candor_doctor)
target_link_libraries(candor_doctor PUBLIC candor_diagnostic candor_support)
target_compile_options(candor_doctor PRIVATE $<$<NOT:$<CONFIG:Debug>>:-Os>) # it waits for files and children

add_executable(candor_probe probe/kernels.cpp probe/main.cpp)
add_sycl_to_target(TARGET candor_probe)
target_link_libraries(candor_probe PRIVATE candor_doctor)
set_target_properties(candor_probe PROPERTIES OUTPUT_NAME candor-probe RUNTIME_OUTPUT_DIRECTORY ${CANDOR_PRIVATE_DIR}
                      INSTALL_RPATH $ORIGIN/..)
