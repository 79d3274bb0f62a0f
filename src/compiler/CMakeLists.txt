# LLVM's own CMake package insists on tools and libraries that Candor does not use.
find_path(CANDOR_LLVM_INCLUDE clang/Sema/Sema.h PATHS ${CANDOR_LLVM_DIR}/include NO_DEFAULT_PATH REQUIRED)
add_library(candor_llvm_headers INTERFACE)
target_include_directories(candor_llvm_headers SYSTEM INTERFACE ${CANDOR_LLVM_INCLUDE})
# These parts spend their time inside LLVM, and their build time on its headers.
target_compile_options(candor_llvm_headers INTERFACE $<$<NOT:$<CONFIG:Debug>>:-O1 -g0>)

# Loading all of LLVM would slow each start of the driver, so it links the little that it needs.
find_library(CANDOR_LLVM_SUPPORT libLLVMSupport.a PATHS ${CANDOR_LLVM_DIR}/lib NO_DEFAULT_PATH REQUIRED)
find_library(CANDOR_LLVM_DEMANGLE libLLVMDemangle.a PATHS ${CANDOR_LLVM_DIR}/lib NO_DEFAULT_PATH REQUIRED)
add_executable(candor_driver driver/command_line.cpp driver/main.cpp driver/response_file.cpp)
target_link_libraries(candor_driver PRIVATE candor_diagnostic candor_llvm_headers ${CANDOR_LLVM_SUPPORT}
                      ${CANDOR_LLVM_DEMANGLE})
set_target_properties(candor_driver PROPERTIES OUTPUT_NAME candor++ RUNTIME_OUTPUT_DIRECTORY ${CANDOR_BIN_DIR})

add_subdirectory(plugin)
add_subdirectory(device_library)

find_library(CANDOR_LIBLLVM LLVM-22 PATHS ${CANDOR_LLVM_DIR}/lib NO_DEFAULT_PATH REQUIRED)
find_library(CANDOR_LLD_ELF lldELF PATHS ${CANDOR_LLVM_DIR}/lib NO_DEFAULT_PATH REQUIRED)
find_library(CANDOR_LLD_COMMON lldCommon PATHS ${CANDOR_LLVM_DIR}/lib NO_DEFAULT_PATH REQUIRED)
add_executable(candor_lower
  lower/atomics.cpp
  lower/bfloat.cpp
  lower/computed_goto.cpp
  lower/contraction.cpp
  lower/conversions.cpp
  lower/flatten.cpp
  lower/geometry.cpp
  lower/assumptions.cpp
  lower/host_flags.cpp
  lower/job.cpp
  lower/legality.cpp
  lower/link.cpp
  lower/llvm_passes.cpp
  lower/long_double.cpp
  lower/main.cpp
  lower/math.cpp
  lower/math_libraries.cpp
  lower/rounding.cpp
  lower/serial_groups.cpp
  lower/shared_object.cpp
  lower/spaces.cpp
  lower/specialization.cpp
  lower/strict_math.cpp
  lower/traps.cpp
  lower/unsupported.cpp
  lower/aliasing/conditions.cpp
  lower/aliasing/footprints.cpp
  lower/aliasing/interval_program.cpp
  lower/aliasing/scopes.cpp
  lower/aliasing/value_ranges.cpp
  lower/checks/accesses.cpp
  lower/checks/checker.cpp
  lower/checks/convergence.cpp
  lower/checks/groups.cpp
  lower/checks/origins.cpp
  lower/cpu/guards.cpp
  lower/cpu/item.cpp
  lower/cpu/lane_plan.cpp
  lower/cpu/lanes_below.cpp
  lower/cpu/loops.cpp
  lower/cpu/parallel_loop.cpp
  lower/cpu/resumable.cpp
  lower/cpu/shape.cpp
  lower/cpu/symbols.cpp
  lower/cpu/target.cpp
  lower/cpu/vector_math.cpp
  lower/cpu/vectorize.cpp
  lower/cpu/widen.cpp
  lower/cpu/widen_memory.cpp
  lower/gpu/amd_atomics.cpp
  lower/gpu/amdgcn.cpp
  lower/gpu/grid.cpp
  lower/gpu/groups.cpp
  lower/gpu/layout.cpp
  lower/gpu/libclc.cpp
  lower/gpu/ptx.cpp
  lower/gpu/ptxas_faults.cpp
  lower/gpu/several.cpp
  lower/spirv/aggregates.cpp
  lower/spirv/atomics.cpp
  lower/spirv/drivers.cpp
  lower/spirv/freeze.cpp
  lower/spirv/integers.cpp
  lower/spirv/operations.cpp
  lower/spirv/pointers.cpp
  lower/spirv/target.cpp)
candor_compile_in_batches(candor_lower)
target_link_libraries(candor_lower PRIVATE candor_format candor_llvm_headers ${CANDOR_LLD_ELF} ${CANDOR_LLD_COMMON}
                      ${CANDOR_LIBLLVM} z zstd)
set_target_properties(candor_lower PROPERTIES OUTPUT_NAME candor-lower RUNTIME_OUTPUT_DIRECTORY ${CANDOR_PRIVATE_DIR})
add_dependencies(candor_lower candor_bitcode)
