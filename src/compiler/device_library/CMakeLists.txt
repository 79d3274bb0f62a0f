# Bitcode that candor-lower links into kernels.
set(llvm_bin ${CANDOR_LLVM_DIR}/bin)

# The math relies on each rounding in its source. The attribute tells lowering so: see format/contraction.hpp.
set(math_flags -std=c++20 -fno-math-errno -ffp-contract=off -fno-exceptions -fPIC -emit-llvm)
set(parts)
foreach(name c_library complex gamma)
  add_custom_command(OUTPUT ${name}.bc DEPENDS ${name}.cpp reals.hpp VERBATIM
    COMMAND ${llvm_bin}/clang++ ${math_flags} -O1 -Xclang -disable-llvm-passes
            -Xclang -default-function-attr -Xclang candor-contract=off -c ${CMAKE_CURRENT_SOURCE_DIR}/${name}.cpp -o ${name}.bc)
  list(APPEND parts ${name}.bc)
endforeach()
add_custom_command(OUTPUT ${CANDOR_PRIVATE_DIR}/device-library.bc DEPENDS ${parts} VERBATIM
  COMMAND ${llvm_bin}/llvm-link ${parts} -o ${CANDOR_PRIVATE_DIR}/device-library.bc)

add_custom_command(OUTPUT ${CANDOR_PRIVATE_DIR}/checks.bc VERBATIM
  DEPENDS checks.cpp ${PROJECT_SOURCE_DIR}/src/format/check_abi.hpp ${PROJECT_SOURCE_DIR}/src/format/launch_abi.hpp
  COMMAND ${llvm_bin}/clang++ -std=c++20 -O2 -fno-vectorize -fno-slp-vectorize -fno-unroll-loops -fno-builtin -fno-exceptions
          -fPIC -I${PROJECT_SOURCE_DIR}/src -emit-llvm
          -c ${CMAKE_CURRENT_SOURCE_DIR}/checks.cpp -o ${CANDOR_PRIVATE_DIR}/checks.bc)

# These are linked after a kernel has been inlined, so each of their functions has to be whole.
set(libraries ${CANDOR_PRIVATE_DIR}/device-library.bc ${CANDOR_PRIVATE_DIR}/checks.bc)
function(candor_add_math_library name source)
  set(output ${CANDOR_PRIVATE_DIR}/${name}.bc)
  add_custom_command(OUTPUT ${output} DEPENDS ${source} DEPFILE ${name}.d VERBATIM
    COMMAND ${llvm_bin}/clang++ ${math_flags} -O2 -fno-slp-vectorize -fno-unroll-loops -mllvm -inline-threshold=10000
            -I${PROJECT_SOURCE_DIR}/src ${ARGN} -MD -MF ${name}.d -c ${CMAKE_CURRENT_SOURCE_DIR}/${source} -o ${output})
  set(libraries ${libraries} ${output} PARENT_SCOPE)
endfunction()
candor_add_math_library(corrections corrections.cpp)
# On a CPU, a call that is left in a rare path would run for one lane at a time.
candor_add_math_library(elementary elementary/elementary.cpp -mllvm -inline-cold-callsite-threshold=10000)
candor_add_math_library(elementary-nvidia elementary/elementary.cpp -DCANDOR_FOR_NVIDIA)

# The scalar math functions of libclc, so that a GPU needs no more than its driver.
function(candor_extract_math family triple)
  find_file(CANDOR_LIBCLC_${family} ${triple}.bc
            PATHS ${CANDOR_LLVM_DIR}/share/clc /usr/lib/clc /usr/lib64/clc /usr/share/clc)
  if(NOT CANDOR_LIBCLC_${family})
    message(WARNING "libclc's ${triple}.bc is missing, so GPU kernels that need its math functions will be refused. "
                    "Install the system's libclc, or set CANDOR_LIBCLC_${family} to that file.")
    return()
  endif()
  set(output ${CANDOR_PRIVATE_DIR}/math-${family}.bc)
  add_custom_command(OUTPUT ${output} DEPENDS ${CANDOR_LIBCLC_${family}} VERBATIM
    COMMAND ${llvm_bin}/llvm-extract --recursive "--rfunc=^_Z[0-9]+[a-z0-9]+[fd]+(Pi|i)?$" "--rglob=."
            ${CANDOR_LIBCLC_${family}} -o ${output})
  set(libraries ${libraries} ${output} PARENT_SCOPE)
endfunction()
candor_extract_math(ptx nvptx64--)
candor_extract_math(amdgcn amdgcn-amd-amdhsa)

add_custom_target(candor_bitcode ALL DEPENDS ${libraries})
