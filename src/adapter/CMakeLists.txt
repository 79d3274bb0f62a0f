find_package(TBB REQUIRED)

function(candor_add_adapter name)
  add_library(candor_adapter_${name} MODULE ${ARGN})
  target_link_libraries(candor_adapter_${name} PRIVATE candor_options)
  set_target_properties(candor_adapter_${name} PROPERTIES PREFIX "" OUTPUT_NAME adapter-${name}
                        CXX_VISIBILITY_PRESET hidden LIBRARY_OUTPUT_DIRECTORY ${CANDOR_PRIVATE_DIR})
  target_link_options(candor_adapter_${name} PRIVATE LINKER:--no-undefined)
  set_property(GLOBAL APPEND PROPERTY CANDOR_ADAPTERS candor_adapter_${name})
endfunction()

candor_add_adapter(cpu cpu/adapter.cpp cpu/host.cpp cpu/parallel.cpp cpu/stream.cpp)
target_link_libraries(candor_adapter_cpu PRIVATE TBB::tbb)

candor_add_adapter(cuda cuda/adapter.cpp cuda/devices.cpp cuda/driver.cpp)
