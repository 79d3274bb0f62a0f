candor_add_test_program(extension_tests
  arithmetic_test.cpp
  command_graph_test.cpp
  group_data_test.cpp
  launch_test.cpp
  matrix_test.cpp
  non_uniform_groups_test.cpp
  properties_test.cpp
  sub_group_mask_test.cpp)
set_target_properties(extension_tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
add_sycl_to_target(TARGET extension_tests)
foreach(driver cpu cuda intel level_zero-stand-in)
  candor_run_on(extension_tests ${driver})
endforeach()
candor_run_on(extension_tests cpu EXTENDED AS checked SETTINGS CANDOR_CHECK=1)
foreach(driver cuda-stand-in hip-stand-in)
  candor_run_on(extension_tests ${driver} ARGUMENTS "--test-case=copies alone*") # These stand-ins run no kernels.
endforeach()
