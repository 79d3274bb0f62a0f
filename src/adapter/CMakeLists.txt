find_package(TBB REQUIRED)

function(candor_add_adapter name)
  add_library(candor_adapter_${name} MODULE ${ARGN})
  target_link_libraries(candor_adapter_${name} PRIVATE candor_options)
  set_target_properties(candor_adapter_${name} PROPERTIES PREFIX "" OUTPUT_NAME adapter-${name}
                        CXX_VISIBILITY_PRESET hidden LIBRARY_OUTPUT_DIRECTORY ${CANDOR_PRIVATE_DIR}
                        LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
  target_link_options(candor_adapter_${name} PRIVATE LINKER:--no-undefined
                      LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
  set_property(GLOBAL APPEND PROPERTY CANDOR_ADAPTERS candor_adapter_${name})
endfunction()

candor_add_adapter(cpu cpu/adapter.cpp cpu/host.cpp cpu/parallel.cpp cpu/stream.cpp cpu/team.cpp)

# A process gets one library of each name. Under its own, this oneTBB would keep out the newer one that Intel's OpenCL
# runtime and oneMKL need, so the adapter has a copy with another.
find_program(CANDOR_PATCHELF patchelf REQUIRED)
set(own_tbb ${CANDOR_PRIVATE_DIR}/libcandor-tbb.so)
add_custom_command(OUTPUT ${own_tbb} DEPENDS $<TARGET_FILE:TBB::tbb> VERBATIM
  COMMAND ${CANDOR_PATCHELF} --set-soname libcandor-tbb.so --output ${own_tbb} $<TARGET_FILE:TBB::tbb>)
add_custom_target(candor_tbb DEPENDS ${own_tbb})
add_dependencies(candor_adapter_cpu candor_tbb)
target_link_libraries(candor_adapter_cpu PRIVATE ${own_tbb})
target_include_directories(candor_adapter_cpu SYSTEM PRIVATE $<TARGET_PROPERTY:TBB::tbb,INTERFACE_INCLUDE_DIRECTORIES>)
set_target_properties(candor_adapter_cpu PROPERTIES INSTALL_RPATH $ORIGIN)

foreach(vendor cuda hip)
  candor_add_adapter(${vendor} cuda_like/adapter.cpp ${vendor}/devices.cpp ${vendor}/vendor.cpp)
  target_include_directories(candor_adapter_${vendor} PRIVATE ${vendor})
  target_compile_definitions(candor_adapter_${vendor} PRIVATE CANDOR_VENDOR=${vendor})
endforeach()

candor_add_adapter(opencl opencl/adapter.cpp opencl/devices.cpp opencl/kernels.cpp opencl/library.cpp opencl/memory.cpp)

candor_add_adapter(level_zero level_zero/adapter.cpp level_zero/devices.cpp level_zero/streams.cpp)

candor_add_adapter(offload offload/adapter.cpp offload/library.cpp)
target_link_libraries(candor_adapter_offload PRIVATE candor_diagnostic)
