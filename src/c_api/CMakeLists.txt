add_library(candor_c SHARED
  context.cpp
  device.cpp
  event.cpp
  failures.cpp
  handles.cpp
  kernel.cpp
  kernel_bundle.cpp
  launch.cpp
  platform.cpp
  queue.cpp
  selection.cpp
  service.cpp
  usm.cpp)
candor_compile_in_batches(candor_c)
add_library(Candor::c ALIAS candor_c)
target_link_libraries(candor_c PRIVATE candor $<BUILD_INTERFACE:candor_diagnostic>)
# Programs include dpctl's headers with and without the folder's name.
target_include_directories(candor_c INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include/syclinterface>
  $<INSTALL_INTERFACE:include> $<INSTALL_INTERFACE:include/syclinterface>)
target_link_options(candor_c PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:-z,nodelete
                    LINKER:--no-undefined)
set_target_properties(candor_c PROPERTIES EXPORT_NAME c VERSION ${PROJECT_VERSION} SOVERSION 0 INSTALL_RPATH $ORIGIN
                      LIBRARY_OUTPUT_DIRECTORY ${CANDOR_LIB_DIR} LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
