add_library(candor SHARED
  api/buffer.cpp
  api/device_info.cpp
  api/event.cpp
  api/exception.cpp
  api/filter_selector.cpp
  api/get_native.cpp
  api/handler.cpp
  api/image.cpp
  api/kernel.cpp
  api/kernel_bundle.cpp
  api/kernel_compiler.cpp
  api/make_from_native.cpp
  api/peers.cpp
  api/platform.cpp
  api/queue.cpp
  api/sub_devices.cpp
  api/usm.cpp
  backend.cpp
  backend_report.cpp
  bindings.cpp
  buffer.cpp
  bundle.cpp
  checks/allocations.cpp
  checks/blocks.cpp
  checks/command.cpp
  checks/findings.cpp
  checks/mode.cpp
  checks/races.cpp
  cleanup.cpp
  command.cpp
  context.cpp
  crashes.cpp
  deferred_free.cpp
  device.cpp
  device_filter.cpp
  driver_aborts.cpp
  epochs.cpp
  error_sink.cpp
  exit_handlers.cpp
  failure.cpp
  foreign_launch.cpp
  function_launch.cpp
  assumptions.cpp
  host_builtins.cpp
  host_pool.cpp
  images.cpp
  kernel.cpp
  kernel_cache.cpp
  launch.cpp
  launch_checks.cpp
  libraries.cpp
  log_memory.cpp
  native.cpp
  own_accessor.cpp
  own_task.cpp
  pointers.cpp
  poller.cpp
  precompiled.cpp
  print_log.cpp
  process.cpp
  queue.cpp
  recovery.cpp
  scheduler.cpp
  selection.cpp
  source_compiler.cpp
  specialization.cpp
  storage.cpp
  stream.cpp
  stream_issue.cpp
  stream_pool.cpp
  text_stream.cpp
  threads.cpp
  trace.cpp
  transfers.cpp
  traps.cpp
  user_mutex.cpp
  usm.cpp)
candor_compile_in_batches(candor ALONE print_log.cpp) # it must be first to include fmt
add_library(Candor::sycl ALIAS candor)
target_link_libraries(candor PRIVATE $<BUILD_INTERFACE:candor_toolchain> $<BUILD_INTERFACE:candor_doctor>)
target_include_directories(candor INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
target_compile_features(candor INTERFACE cxx_std_17)
target_compile_options(candor PRIVATE -fno-plt)
set_source_files_properties(exit_handlers.cpp PROPERTIES COMPILE_DEFINITIONS CANDOR_HAS_SYMBOL_VERSIONS)
# A launch passes through many short functions in these files. As one piece of code, they cost far fewer instructions.
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  set_source_files_properties(api/buffer.cpp api/event.cpp api/handler.cpp bindings.cpp buffer.cpp checks/mode.cpp
    cleanup.cpp command.cpp epochs.cpp assumptions.cpp kernel.cpp launch.cpp launch_checks.cpp process.cpp queue.cpp
    recovery.cpp scheduler.cpp storage.cpp stream.cpp stream_issue.cpp user_mutex.cpp
    PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-flto>)
  target_link_options(candor PRIVATE $<$<CONFIG:Release>:-flto>)
endif()
# Its threads outlive any library that uses it, so it is never unloaded.
target_link_options(candor PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:-z,nodelete
                    LINKER:-Bsymbolic-functions LINKER:--no-undefined)
set_target_properties(candor PROPERTIES EXPORT_NAME sycl VERSION ${PROJECT_VERSION} SOVERSION 0
                      VISIBILITY_INLINES_HIDDEN ON LIBRARY_OUTPUT_DIRECTORY ${CANDOR_LIB_DIR}
                      LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

get_property(adapters GLOBAL PROPERTY CANDOR_ADAPTERS)
add_dependencies(candor candor_lower ${adapters})
