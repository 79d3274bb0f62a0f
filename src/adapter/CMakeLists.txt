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

candor_add_adapter(cpu cpu/adapter.cpp cpu/host.cpp cpu/parallel.cpp cpu/stream.cpp cpu/team.cpp cpu/threads.cpp)
target_compile_definitions(candor_adapter_cpu PRIVATE CANDOR_ADAPTER_WITHOUT_DRIVER)

# A process gets one library of each name. Under its own, this oneTBB would keep out the newer one that Intel's OpenCL
# runtime and oneMKL need, so the adapter has a copy with another.
find_program(CANDOR_PATCHELF patchelf REQUIRED)
set(own_tbb ${CANDOR_PRIVATE_DIR}/libcandor-tbb.so)
set(CANDOR_TBB_LIBRARY $<TARGET_FILE:TBB::tbb> CACHE STRING "The file of oneTBB that the CPU adapter gets a copy of")
add_custom_command(OUTPUT ${own_tbb} DEPENDS ${CANDOR_TBB_LIBRARY} VERBATIM
  COMMAND ${CANDOR_PATCHELF} --set-soname libcandor-tbb.so --output ${own_tbb} ${CANDOR_TBB_LIBRARY})
add_custom_target(candor_tbb DEPENDS ${own_tbb})
add_dependencies(candor_adapter_cpu candor_tbb)
target_link_libraries(candor_adapter_cpu PRIVATE ${own_tbb})
target_include_directories(candor_adapter_cpu SYSTEM PRIVATE $<TARGET_PROPERTY:TBB::tbb,INTERFACE_INCLUDE_DIRECTORIES>)
set_target_properties(candor_adapter_cpu PROPERTIES INSTALL_RPATH $ORIGIN)

# No adapter loads LLVM, so those that serve AMD's GPUs are told which of them it knows.
execute_process(COMMAND ${CANDOR_LLVM_DIR}/bin/clang --target=amdgcn-amd-amdhsa --print-supported-cpus
                OUTPUT_VARIABLE listing ERROR_VARIABLE listing COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "gfx[-0-9a-z]+" amd_processors "${listing}")
list(JOIN amd_processors " " amd_processors)
set_source_files_properties(amd.cpp PROPERTIES COMPILE_DEFINITIONS "CANDOR_AMD_PROCESSORS=\"${amd_processors}\"")

foreach(vendor cuda hip)
  candor_add_adapter(${vendor} cuda_like/adapter.cpp ${vendor}/devices.cpp ${vendor}/vendor.cpp)
  target_include_directories(candor_adapter_${vendor} PRIVATE ${vendor})
  target_compile_definitions(candor_adapter_${vendor} PRIVATE CANDOR_VENDOR=${vendor})
endforeach()
target_sources(candor_adapter_cuda PRIVATE cuda/linker.cpp)
target_sources(candor_adapter_hip PRIVATE amd.cpp)

candor_add_adapter(opencl opencl/adapter.cpp opencl/devices.cpp opencl/kernels.cpp opencl/library.cpp opencl/memory.cpp)

candor_add_adapter(level_zero level_zero/adapter.cpp level_zero/devices.cpp level_zero/memory.cpp level_zero/streams.cpp)

# The adapter holds the SPIR-V of its one kernel, as a list of bytes.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS level_zero/fill.cl)
execute_process(COMMAND ${CANDOR_LLVM_DIR}/bin/clang --target=spirv64v1.2 -c ${CMAKE_CURRENT_SOURCE_DIR}/level_zero/fill.cl
                        -o ${CMAKE_CURRENT_BINARY_DIR}/fill.spv COMMAND_ERROR_IS_FATAL ANY)
file(READ ${CMAKE_CURRENT_BINARY_DIR}/fill.spv fill_bytes HEX)
string(REGEX REPLACE ".." "0x\\0," fill_bytes ${fill_bytes})
file(CONFIGURE OUTPUT fill.inc CONTENT "${fill_bytes}\n")
target_include_directories(candor_adapter_level_zero PRIVATE ${CMAKE_CURRENT_BINARY_DIR})

candor_add_adapter(offload amd.cpp offload/adapter.cpp offload/library.cpp offload/memory.cpp)
target_link_libraries(candor_adapter_offload PRIVATE candor_diagnostic)
