# `make test` builds the target `tests` and runs the core suite. `make test-all` then builds `extended_tests`, and runs
# the tests that have the label `extended`. docs/development.md says which tests belong where.
add_custom_target(tests)
add_custom_target(extended_tests)
add_dependencies(extended_tests tests)

add_library(test_main STATIC support/main.cpp)
target_include_directories(test_main PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(test_main PUBLIC DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
target_compile_options(test_main PUBLIC -O1 -UNDEBUG)

function(candor_test_properties name)
  set_tests_properties(${name} PROPERTIES TIMEOUT 1200 SKIP_RETURN_CODE 77 FAIL_REGULAR_EXPRESSION "candor: (warning|error)"
    ENVIRONMENT "CANDOR_BUILD=${PROJECT_BINARY_DIR};CANDOR_CACHE_DIR=${PROJECT_BINARY_DIR}/kernel-cache;${ARGN}")
endfunction()

# The drivers that `make test-all` downloads, and the stand-ins that run their kernels on one of those.
set(downloaded_drivers "intel|pocl|level_zero-stand-in|opencl-stand-in")

# candor_add_test_program(NAME [EXTENDED] sources...)
#
# Adds a doctest program. With EXTENDED, it is built and run only for the extended suite.
function(candor_add_test_program name)
  cmake_parse_arguments(PARSE_ARGV 1 program EXTENDED "" "")
  add_executable(${name} ${program_UNPARSED_ARGUMENTS})
  target_link_libraries(${name} PRIVATE test_main)
  if(program_EXTENDED)
    candor_extend_suite_with(${name})
  else()
    add_dependencies(tests ${name})
  endif()
endfunction()

function(candor_extend_suite_with target)
  set_target_properties(${target} PROPERTIES CANDOR_EXTENDED ON)
  add_dependencies(extended_tests ${target})
endfunction()

# candor_run_on(PROGRAM DRIVERS [EXTENDED] [AS suffix] [ARGUMENTS ...] [SETTINGS NAME=VALUE...])
#
# Adds the test PROGRAM.DRIVERS[.suffix], which runs the program under with-driver. The test is in the extended suite
# if EXTENDED is given, if the program is in that suite, or if it needs a downloaded driver.
function(candor_run_on program drivers)
  cmake_parse_arguments(PARSE_ARGV 2 run EXTENDED AS "ARGUMENTS;SETTINGS")
  string(JOIN . name ${program} ${drivers} ${run_AS})
  add_test(NAME ${name} COMMAND ${PROJECT_SOURCE_DIR}/tests/with-driver ${drivers} $<TARGET_FILE:${program}> ${run_ARGUMENTS})
  candor_test_properties(${name} ${run_SETTINGS})
  get_target_property(is_extended ${program} CANDOR_EXTENDED)
  if(run_EXTENDED OR is_extended OR drivers MATCHES ${downloaded_drivers})
    set_tests_properties(${name} PROPERTIES LABELS extended)
  endif()
endfunction()

add_subdirectory(stand_ins)

candor_add_test_program(rules_tests support/rules_test.cpp)

candor_add_test_program(unit_tests compiler/footprint_test.cpp compiler/image_test.cpp diagnostic/diagnostic_test.cpp)
target_link_libraries(unit_tests PRIVATE candor_format)
candor_run_on(unit_tests cpu)

candor_add_test_program(device_tests
  compiler/aliasing_test.cpp
  compiler/back_end_test.cpp
  compiler/control_flow_test.cpp
  compiler/device_parse_test.cpp
  compiler/assumptions_test.cpp
  compiler/fast_paths_test.cpp
  compiler/integer_test.cpp
  compiler/one_pass_test.cpp
  compiler/ptxas_test.cpp
  compiler/standard_library_test.cpp
  runtime/buffer_test.cpp
  runtime/launch_limits_test.cpp
  runtime/queue_test.cpp
  runtime/usm_test.cpp
  sycl/accessor_test.cpp
  sycl/atomic_test.cpp
  sycl/attribute_test.cpp
  sycl/device_test.cpp
  sycl/extension_test.cpp
  sycl/floating_point_test.cpp
  sycl/free_function_test.cpp
  sycl/group_sync_test.cpp
  sycl/group_test.cpp
  sycl/hierarchical_test.cpp
  sycl/image_test.cpp
  sycl/kernel_bundle_test.cpp
  sycl/kernel_compiler_test.cpp
  sycl/legacy_test.cpp
  sycl/math_test.cpp
  sycl/range_test.cpp
  sycl/reduction_test.cpp
  sycl/signatures_test.cpp
  sycl/specialization_test.cpp
  sycl/spellings_test.cpp
  sycl/sub_device_test.cpp
  sycl/vector_test.cpp)
add_sycl_to_target(TARGET device_tests)
set_source_files_properties(compiler/control_flow_test.cpp PROPERTIES COMPILE_OPTIONS -fsycl-allow-func-ptr)
foreach(driver cpu cuda offload intel pocl level_zero-stand-in)
  candor_run_on(device_tests ${driver})
endforeach()
set(memory_and_order "--source-file=*/runtime/*,*/accessor_test.cpp,*/reduction_test.cpp")
candor_run_on(device_tests opencl-stand-in AS svm SETTINGS STAND_IN_NO_USM=1 ARGUMENTS ${memory_and_order})
candor_run_on(device_tests level_zero-stand-in AS old SETTINGS STAND_IN_MODEL=arc-a ARGUMENTS ${memory_and_order})
candor_run_on(device_tests cpu,intel,level_zero-stand-in ARGUMENTS "--test-case=*all devices*")

# These kernels are too large to take through every stand-in and every offline compiler as well.
candor_add_test_program(math_tests EXTENDED compiler/large_kernels_test.cpp sycl/complex_test.cpp
                        sycl/every_float_test.cpp sycl/math_edges_test.cpp)
add_sycl_to_target(TARGET math_tests)
foreach(driver cpu cuda intel pocl)
  candor_run_on(math_tests ${driver})
endforeach()

add_subdirectory(extensions)

candor_add_test_program(check_tests checks/bounds_test.cpp checks/global_test.cpp checks/groups_test.cpp checks/order_test.cpp)
add_sycl_to_target(TARGET check_tests)
foreach(driver cpu cuda offload intel pocl level_zero-stand-in)
  candor_run_on(check_tests ${driver} SETTINGS CANDOR_CHECK=1)
endforeach()
foreach(driver cpu cuda)
  candor_run_on(device_tests ${driver} EXTENDED AS checked SETTINGS CANDOR_CHECK=1)
endforeach()

candor_add_test_program(graph_tests property/graph_test.cpp stand_ins/two_devices.cpp)
candor_add_test_program(fault_tests EXTENDED faults/first_use_test.cpp faults/injection.cpp faults/steady_test.cpp
                        stand_ins/two_devices.cpp)
foreach(program graph_tests fault_tests)
  add_sycl_to_target(TARGET ${program})
  target_link_libraries(${program} PRIVATE candor_options)
endforeach()
foreach(drivers cpu cpu,intel,level_zero-stand-in cpu,cuda)
  candor_run_on(graph_tests ${drivers})
endforeach()
candor_run_on(graph_tests cpu EXTENDED AS two SETTINGS TWO_DEVICES=1 PROPERTY_CASES=400)
foreach(part first_use steady)
  candor_run_on(fault_tests cpu AS ${part} ARGUMENTS --source-file=*/${part}_test.cpp)
endforeach()

candor_add_test_program(c_api_tests c_api/c_api_test.cpp)
target_link_libraries(c_api_tests PRIVATE candor_c)
add_dependencies(c_api_tests candor_driver candor_plugin)
foreach(driver cpu cuda intel)
  candor_run_on(c_api_tests ${driver})
endforeach()
candor_run_on(c_api_tests cpu AS checked SETTINGS CANDOR_CHECK=1)

candor_add_test_program(adapter_tests adapter/adapter_test.cpp)
target_link_libraries(adapter_tests PRIVATE candor_options)
add_dependencies(adapter_tests candor)
foreach(driver cpu cuda offload intel pocl debian-pocl cuda-stand-in hip-stand-in level_zero-stand-in offload-stand-in)
  candor_run_on(adapter_tests ${driver})
endforeach()
candor_run_on(adapter_tests offload-stand-in AS mi300 SETTINGS STAND_IN_MODEL=mi300)

candor_add_test_program(model_tests EXTENDED adapter/models/amd_test.cpp adapter/models/intel_test.cpp
                        adapter/models/nvidia_test.cpp)
add_sycl_to_target(TARGET model_tests)
function(candor_run_on_model backend model)
  candor_run_on(model_tests ${backend}-stand-in AS ${model} SETTINGS STAND_IN_MODEL=${model} ${ARGN}
                ARGUMENTS --test-suite=${backend}.${model})
endfunction()
candor_run_on_model(cuda wsl CANDOR_CHECK=1)
candor_run_on_model(hip mi300 STAND_IN_DEVICES=2)
candor_run_on_model(hip radeon-without-hmm)
candor_run_on_model(level_zero arc-b)
candor_run_on_model(level_zero data-center-max)
candor_run_on_model(offload mi300 STAND_IN_DEVICES=2)
candor_run_on_model(opencl arc-b)

# A program that links a stand-in has it loaded when the adapter asks for the vendor's library.
function(candor_add_backend_test name library)
  candor_add_test_program(${name}_tests EXTENDED adapter/${name}_test.cpp)
  add_sycl_to_target(TARGET ${name}_tests)
  target_link_libraries(${name}_tests PRIVATE ${library} candor_options)
endfunction()

candor_add_backend_test(cuda_calls cuda_stand_in)
# With a cache, a second run would load its kernels ahead, and so make other calls.
candor_run_on(cuda_calls_tests cpu,cuda-stand-in SETTINGS CANDOR_CACHE_MIB=0)
candor_add_backend_test(cuda_interop cuda_stand_in)
candor_run_on(cuda_interop_tests cuda-stand-in SETTINGS STAND_IN_DEVICES=2)
candor_add_backend_test(hip_interop hip_stand_in)
candor_run_on(hip_interop_tests hip-stand-in SETTINGS STAND_IN_DEVICES=2)
candor_add_backend_test(opencl_interop OpenCL)
foreach(driver intel pocl debian-pocl)
  candor_run_on(opencl_interop_tests cpu,${driver})
endforeach()

candor_add_backend_test(level_zero_interop level_zero_stand_in)
add_custom_command(OUTPUT scale.spv DEPENDS adapter/scale.cl VERBATIM
  COMMAND ${CANDOR_LLVM_DIR}/bin/clang --target=spirv64v1.2 -c ${CMAKE_CURRENT_SOURCE_DIR}/adapter/scale.cl -o scale.spv)
target_sources(level_zero_interop_tests PRIVATE scale.spv)
candor_run_on(level_zero_interop_tests level_zero-stand-in)

add_executable(code_cases codes/cases.cpp)
add_sycl_to_target(TARGET code_cases)
target_compile_options(code_cases PRIVATE -O1 -UNDEBUG -ffile-prefix-map=${CMAKE_CURRENT_SOURCE_DIR}/codes/=)
target_link_libraries(code_cases PRIVATE candor_c)
add_dependencies(tests code_cases)

add_executable(workload adapter/workload.cpp)
add_sycl_to_target(TARGET workload)
add_dependencies(extended_tests workload)

add_subdirectory(sanitizers)

set(pytest ${Python_EXECUTABLE} -B -m pytest -q)

# Adds the test python.NAME, which runs the tests of the Python package.
function(candor_run_python name drivers)
  add_test(NAME python.${name} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
           COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/with-driver ${drivers} ${pytest} python)
  candor_test_properties(python.${name} PYTHONPATH=${PROJECT_BINARY_DIR}/python ${ARGN})
endfunction()
foreach(drivers cpu intel cpu,cuda cpu,level_zero-stand-in)
  candor_run_python(${drivers} ${drivers})
endforeach()
candor_run_python(cpu.checked cpu CANDOR_CHECK=1)
set_tests_properties(python.intel python.cpu,level_zero-stand-in python.cpu.checked PROPERTIES LABELS extended)

# Adds the test programs.NAME, which runs pytest on tests of whole programs: compiler flags, linking, the cache, the
# environment and installing.
function(candor_run_pytest name)
  add_test(NAME programs.${name} COMMAND ${pytest} ${ARGN} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  candor_test_properties(programs.${name})
endfunction()

# The tests in these folders are in the core suite, unless they have the mark `extended`.
foreach(folder c_api checks cli codes compiler docs doctor layout runtime support)
  candor_run_pytest(${folder} ${folder} -m "not extended")
  list(APPEND core_folders ${folder})
endforeach()
candor_run_pytest(marked_extended ${core_folders} -m extended)
set_tests_properties(programs.marked_extended PROPERTIES LABELS extended)

foreach(folder adapter fetch_content fuzz package property sanitizers)
  candor_run_pytest(${folder} ${folder})
  set_tests_properties(programs.${folder} PROPERTIES LABELS extended)
endforeach()

# The longest tests start first, so that no core is idle at the end.
set_tests_properties(programs.compiler programs.runtime programs.marked_extended programs.fetch_content programs.package
                     PROPERTIES COST 1000 TIMEOUT 3000)
