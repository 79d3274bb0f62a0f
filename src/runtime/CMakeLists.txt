# The folders are in the order of their layers: each includes only those before it.
add_library(candor SHARED
  base/check_mode.cpp
  base/cleanup.cpp
  base/error_sink.cpp
  base/failure.cpp
  base/host_pool.cpp
  base/libraries.cpp
  base/poller.cpp
  base/process.cpp
  base/shutdown.cpp
  devices/architecture.cpp
  devices/backend.cpp
  devices/backend_report.cpp
  devices/context.cpp
  devices/device.cpp
  devices/device_filter.cpp
  devices/exit_handlers.cpp
  devices/native.cpp
  devices/selection.cpp
  memory/allocation_failure.cpp
  memory/deferred_free.cpp
  memory/log_memory.cpp
  memory/pointers.cpp
  memory/usm.cpp
  cache/history.cpp
  cache/kernel_cache.cpp
  kernels/background.cpp
  kernels/bundle.cpp
  kernels/constants.cpp
  kernels/kernel.cpp
  kernels/loading.cpp
  kernels/precompiled.cpp
  kernels/registry.cpp
  kernels/requirements.cpp
  kernels/scalar_profile.cpp
  kernels/source_compiler.cpp
  kernels/variants.cpp
  operations/assumptions.cpp
  operations/bindings.cpp
  operations/foreign_launch.cpp
  operations/function_launch.cpp
  operations/kernel_reports.cpp
  operations/launch.cpp
  operations/operation.cpp
  operations/transfers.cpp
  operations/validation/limits.cpp
  operations/validation/overruns.cpp
  operations/waiting.cpp
  streams/native_command.cpp
  streams/native_graph.cpp
  streams/node.cpp
  streams/print_log.cpp
  streams/running_task.cpp
  streams/stream.cpp
  streams/stream_group.cpp
  streams/stream_issue.cpp
  streams/stream_pool.cpp
  streams/text_log.cpp
  streams/traps.cpp
  scheduling/buffer.cpp
  scheduling/deadlocks.cpp
  scheduling/graph.cpp
  scheduling/queue.cpp
  scheduling/recovery.cpp
  scheduling/scheduler.cpp
  scheduling/storage.cpp
  scheduling/transfer_queue.cpp
  scheduling/user_mutex.cpp
  scheduling/usm_lifetime.cpp
  tools/cancellation.cpp
  tools/crashes.cpp
  tools/driver_aborts.cpp
  tools/kernel_faults.cpp
  tools/observer.cpp
  tools/trace.cpp
  tools/checks/allocations.cpp
  tools/checks/blocks.cpp
  tools/checks/checked_command.cpp
  tools/checks/continuing.cpp
  tools/checks/findings.cpp
  tools/checks/races.cpp
  tools/checks/record.cpp
  tools/checks/stream_tables.cpp
  api/adopted_context.cpp
  api/buffer.cpp
  api/command_group.cpp
  api/device_info.cpp
  api/event.cpp
  api/exception.cpp
  api/get_native.cpp
  api/handler.cpp
  api/host_builtins.cpp
  api/kernel.cpp
  api/kernel_bundle.cpp
  api/make_from_native.cpp
  api/pixels.cpp
  api/platform.cpp
  api/queue.cpp
  api/registration.cpp
  api/sub_devices.cpp
  api/usm.cpp
  api/ext/bindings.cpp
  api/ext/device_globals.cpp
  api/ext/device_queries.cpp
  api/ext/enqueue_functions.cpp
  api/ext/filter_selector.cpp
  api/ext/kernel_compiler.cpp
  api/ext/peers.cpp
  api/graph/classes.cpp
  api/graph/command_graph.cpp
  api/graph/drafts.cpp
  api/graph/executable_graph.cpp
  api/graph/printing.cpp
  api/graph/recording.cpp)
candor_compile_in_batches(candor ALONE streams/print_log.cpp) # It has to be the first to include fmt.
add_library(Candor::sycl ALIAS candor)
target_link_libraries(candor PRIVATE $<BUILD_INTERFACE:candor_toolchain> $<BUILD_INTERFACE:candor_doctor>)
target_include_directories(candor INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
target_compile_features(candor INTERFACE cxx_std_17)
target_compile_options(candor PRIVATE -fno-plt)
set_source_files_properties(devices/exit_handlers.cpp PROPERTIES COMPILE_DEFINITIONS CANDOR_HAS_SYMBOL_VERSIONS)
# A launch passes through many short functions in these files. As one piece of code, they cost far fewer instructions.
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang)
  set_source_files_properties(base/cleanup.cpp base/shutdown.cpp kernels/kernel.cpp operations/assumptions.cpp
    operations/bindings.cpp operations/launch.cpp operations/validation/limits.cpp operations/operation.cpp streams/node.cpp
    streams/stream.cpp streams/stream_group.cpp streams/stream_issue.cpp scheduling/buffer.cpp scheduling/graph.cpp
    scheduling/queue.cpp scheduling/recovery.cpp scheduling/scheduler.cpp scheduling/storage.cpp
    scheduling/user_mutex.cpp api/buffer.cpp api/command_group.cpp api/event.cpp api/handler.cpp
    PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-flto>)
  target_link_options(candor PRIVATE $<$<CONFIG:Release>:-flto>)
  # conda-forge has no plugin that lets GNU ld do that.
  if(EXISTS ${CANDOR_LLVM_DIR}/conda-meta)
    target_link_options(candor PRIVATE -fuse-ld=lld)
  endif()
endif()
# Its threads outlive any library that uses it, so it is never unloaded.
target_link_options(candor PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:-z,nodelete
                    LINKER:-Bsymbolic-functions LINKER:--no-undefined)
set_target_properties(candor PROPERTIES EXPORT_NAME sycl VERSION ${PROJECT_VERSION} SOVERSION 0
                      VISIBILITY_INLINES_HIDDEN ON LIBRARY_OUTPUT_DIRECTORY ${CANDOR_LIB_DIR}
                      LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)

get_property(adapters GLOBAL PROPERTY CANDOR_ADAPTERS)
add_dependencies(candor candor_lower ${adapters})
