add_custom_target(tests)

add_library(test_main STATIC support/main.cpp)
target_include_directories(test_main PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(test_main PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
target_compile_options(test_main PUBLIC -O1 -UNDEBUG)

function(candor_test_properties name)
  set_tests_properties(${name} PROPERTIES TIMEOUT 1200 FAIL_REGULAR_EXPRESSION "candor: (warning|error)"
                       ENVIRONMENT "CANDOR_CACHE_DIR=${PROJECT_BINARY_DIR}/kernel-cache;${ARGN}")
endfunction()

function(candor_add_test name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE test_main)
  add_dependencies(tests ${name})
  add_test(NAME ${name} COMMAND ${name})
  candor_test_properties(${name})
endfunction()

candor_add_test(unit_tests compiler/image_test.cpp diagnostic/diagnostic_test.cpp)
target_link_libraries(unit_tests PRIVATE candor_format)

# These run on the default device, and once more on the CPU, which on a machine without a GPU is the same.
candor_add_test(device_tests
  compiler/control_flow_test.cpp
  compiler/integer_test.cpp
  compiler/one_pass_test.cpp
  compiler/standard_library_test.cpp
  runtime/buffer_test.cpp
  runtime/launch_limits_test.cpp
  runtime/queue_test.cpp
  runtime/usm_test.cpp
  sycl/accessor_test.cpp
  sycl/atomic_test.cpp
  sycl/attribute_test.cpp
  sycl/device_test.cpp
  sycl/group_test.cpp
  sycl/kernel_bundle_test.cpp
  sycl/math_test.cpp
  sycl/range_test.cpp
  sycl/reduction_test.cpp
  sycl/specialization_test.cpp)
add_sycl_to_target(TARGET device_tests)
add_test(NAME device_tests.cpu COMMAND device_tests)
candor_test_properties(device_tests.cpu ONEAPI_DEVICE_SELECTOR=cpu:*)
set_tests_properties(device_tests.cpu PROPERTIES DEPENDS device_tests)

candor_add_test(adapter_tests adapter/adapter_test.cpp)
target_link_libraries(adapter_tests PRIVATE candor_options)
target_compile_definitions(adapter_tests PRIVATE ADAPTER_FOLDER="${CANDOR_PRIVATE_DIR}")
add_dependencies(adapter_tests candor)

# A stand-in for NVIDIA's driver. A program that links it has it loaded when the adapter asks for libcuda.so.1.
add_library(cuda_stand_in SHARED adapter/cuda/stand_in.cpp)
target_link_libraries(cuda_stand_in PRIVATE candor_options)
set_target_properties(cuda_stand_in PROPERTIES OUTPUT_NAME cuda SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY stand_ins)

candor_add_test(cuda_stand_in_tests adapter/cuda/errors_test.cpp)
add_sycl_to_target(TARGET cuda_stand_in_tests)
target_link_libraries(cuda_stand_in_tests PRIVATE cuda_stand_in)
candor_test_properties(cuda_stand_in_tests ONEAPI_DEVICE_SELECTOR=)

add_test(NAME adapter_tests.cuda_stand_in COMMAND adapter_tests)
candor_test_properties(adapter_tests.cuda_stand_in ADAPTER=cuda LD_LIBRARY_PATH=${CMAKE_CURRENT_BINARY_DIR}/stand_ins)

# Tests of whole programs: compiler flags, linking, the cache, the environment, installing.
foreach(folder adapter cli compiler package runtime)
  add_test(NAME programs.${folder} COMMAND /usr/bin/python3 -B -m pytest -q ${folder}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  candor_test_properties(programs.${folder} CANDOR_BUILD=${PROJECT_BINARY_DIR})
endforeach()
