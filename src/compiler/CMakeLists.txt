# LLVM's own CMake package insists on tools and libraries that Candor does not use.
find_path(CANDOR_LLVM_INCLUDE clang/Sema/Sema.h PATHS ${CANDOR_LLVM_DIR}/include NO_DEFAULT_PATH REQUIRED)
add_library(candor_llvm_headers INTERFACE)
target_include_directories(candor_llvm_headers SYSTEM INTERFACE ${CANDOR_LLVM_INCLUDE})
# These parts spend their time inside LLVM, and their build time on its headers.
target_compile_options(candor_llvm_headers INTERFACE $<$<NOT:$<CONFIG:Debug>>:-O1 -g0>)

# Loading all of LLVM would slow each start of the driver, so it links the little that it needs.
find_library(CANDOR_LLVM_SUPPORT libLLVMSupport.a PATHS ${CANDOR_LLVM_DIR}/lib NO_DEFAULT_PATH REQUIRED)
find_library(CANDOR_LLVM_DEMANGLE libLLVMDemangle.a PATHS ${CANDOR_LLVM_DIR}/lib NO_DEFAULT_PATH REQUIRED)
add_executable(candor_driver driver/command_line.cpp driver/header_cache.cpp driver/launcher.cpp driver/main.cpp driver/onemath.cpp
               driver/response_file.cpp)
target_link_libraries(candor_driver PRIVATE candor_toolchain candor_llvm_headers ${CANDOR_LLVM_SUPPORT}
                      ${CANDOR_LLVM_DEMANGLE})
set_target_properties(candor_driver PROPERTIES OUTPUT_NAME candor++ RUNTIME_OUTPUT_DIRECTORY ${CANDOR_BIN_DIR})
configure_file(driver/clang++.cfg ${CANDOR_BIN_DIR}/clang++.cfg COPYONLY)
# Builds for DPC++ look for a library of this name. It has a folder of its own, so that DPC++ itself never finds it.
file(CONFIGURE OUTPUT ${CANDOR_PRIVATE_DIR}/sycl/libsycl.so CONTENT "INPUT(../../libcandor.so.0)\n")
configure_file(${PROJECT_SOURCE_DIR}/cmake/MKLConfig.cmake ${CANDOR_PRIVATE_DIR}/mkl/MKLConfig.cmake COPYONLY)

add_subdirectory(plugin)
add_subdirectory(device_library)

find_library(CANDOR_LIBLLVM LLVM-22 PATHS ${CANDOR_LLVM_DIR}/lib NO_DEFAULT_PATH REQUIRED)
find_library(CANDOR_LLD_ELF lldELF PATHS ${CANDOR_LLVM_DIR}/lib NO_DEFAULT_PATH REQUIRED)
find_library(CANDOR_LLD_COMMON lldCommon PATHS ${CANDOR_LLVM_DIR}/lib NO_DEFAULT_PATH REQUIRED)
find_library(CANDOR_LIBZ z REQUIRED)
find_library(CANDOR_LIBZSTD zstd REQUIRED)
add_executable(candor_lower
  lower/ir/builtins.cpp
  lower/ir/failure.cpp
  lower/ir/geometry.cpp
  lower/ir/helpers.cpp
  lower/ir/job.cpp
  lower/ir/linking.cpp
  lower/ir/llvm_passes.cpp
  lower/ir/origins.cpp
  lower/ir/shared_object.cpp
  lower/ir/target_info.cpp
  lower/analysis/certain_accesses.cpp
  lower/analysis/conditions.cpp
  lower/analysis/exact_values.cpp
  lower/analysis/footprints.cpp
  lower/analysis/interval_program.cpp
  lower/analysis/lane_plan.cpp
  lower/analysis/shape.cpp
  lower/analysis/stalls.cpp
  lower/analysis/value_ranges.cpp
  lower/passes/address_spaces.cpp
  lower/passes/alias_scopes.cpp
  lower/passes/assumptions.cpp
  lower/passes/atomics.cpp
  lower/passes/bfloat.cpp
  lower/passes/computed_goto.cpp
  lower/passes/contraction.cpp
  lower/passes/conversions.cpp
  lower/passes/device_variables.cpp
  lower/passes/flatten.cpp
  lower/passes/host_flags.cpp
  lower/passes/launch_sizes.cpp
  lower/passes/legality.cpp
  lower/passes/load.cpp
  lower/passes/local_variables.cpp
  lower/passes/lockstep.cpp
  lower/passes/long_double.cpp
  lower/passes/math.cpp
  lower/passes/math_libraries.cpp
  lower/passes/matrices.cpp
  lower/passes/outlining.cpp
  lower/passes/polling.cpp
  lower/passes/print_log.cpp
  lower/passes/reconvergence.cpp
  lower/passes/repeated_functions.cpp
  lower/passes/rounding.cpp
  lower/passes/scalars.cpp
  lower/passes/serial_groups.cpp
  lower/passes/specialization_constants.cpp
  lower/passes/strict_math.cpp
  lower/passes/sub_groups.cpp
  lower/passes/summaries.cpp
  lower/passes/traps.cpp
  lower/passes/waiting.cpp
  lower/passes/work_item_loops.cpp
  lower/checks/accesses.cpp
  lower/checks/barriers.cpp
  lower/checks/checked_mode.cpp
  lower/checks/checker.cpp
  lower/checks/convergence.cpp
  lower/checks/guards.cpp
  lower/checks/race_plan.cpp
  lower/checks/races.cpp
  lower/targets/gpu/coarsen.cpp
  lower/targets/gpu/gpu_target.cpp
  lower/targets/gpu/grid.cpp
  lower/targets/gpu/groups.cpp
  lower/targets/gpu/layout.cpp
  lower/targets/gpu/libclc.cpp
  lower/targets/gpu/unsupported.cpp
  lower/targets/cpu/callees.cpp
  lower/targets/cpu/division.cpp
  lower/targets/cpu/item.cpp
  lower/targets/cpu/lanes_below.cpp
  lower/targets/cpu/loops.cpp
  lower/targets/cpu/masked_accesses.cpp
  lower/targets/cpu/parallel_loop.cpp
  lower/targets/cpu/partial_groups.cpp
  lower/targets/cpu/resumable.cpp
  lower/targets/cpu/rows.cpp
  lower/targets/cpu/symbols.cpp
  lower/targets/cpu/target.cpp
  lower/targets/cpu/vector_math.cpp
  lower/targets/cpu/vectorize.cpp
  lower/targets/cpu/widen.cpp
  lower/targets/cpu/widen_clamps.cpp
  lower/targets/cpu/widen_memory.cpp
  lower/targets/ptx/copies.cpp
  lower/targets/ptx/dot_products.cpp
  lower/targets/ptx/float_atomics.cpp
  lower/targets/ptx/ptxas_bugs.cpp
  lower/targets/ptx/shuffles.cpp
  lower/targets/ptx/target.cpp
  lower/targets/ptx/tensor_cores.cpp
  lower/targets/ptx/unrolling.cpp
  lower/targets/ptx/unused_results.cpp
  lower/targets/amdgcn/atomics.cpp
  lower/targets/amdgcn/matrix_cores.cpp
  lower/targets/amdgcn/target.cpp
  lower/targets/spirv/aggregates.cpp
  lower/targets/spirv/atomics.cpp
  lower/targets/spirv/calls.cpp
  lower/targets/spirv/drivers.cpp
  lower/targets/spirv/freeze.cpp
  lower/targets/spirv/integers.cpp
  lower/targets/spirv/operations.cpp
  lower/targets/spirv/pointers.cpp
  lower/targets/spirv/target.cpp
  lower/main.cpp
  lower/pipeline.cpp)
candor_compile_in_batches(candor_lower)
# LLD starts every target of the LLVM that it was built with. With a harmless function in the place of Debian's
# experimental ones, the program also loads an LLVM that lacks them.
foreach(target M68k Xtensa)
  foreach(part TargetInfo Target TargetMC AsmPrinter AsmParser)
    target_link_options(candor_lower PRIVATE LINKER:--wrap=LLVMInitialize${target}${part}
                        LINKER:--defsym=__wrap_LLVMInitialize${target}${part}=candor_skip_target)
  endforeach()
endforeach()
target_link_libraries(candor_lower PRIVATE candor_format candor_llvm_headers ${CANDOR_LLD_ELF} ${CANDOR_LLD_COMMON}
                      ${CANDOR_LIBLLVM} ${CANDOR_LIBZ} ${CANDOR_LIBZSTD})
set_target_properties(candor_lower PROPERTIES OUTPUT_NAME candor-lower RUNTIME_OUTPUT_DIRECTORY ${CANDOR_PRIVATE_DIR})
add_dependencies(candor_lower candor_bitcode)
