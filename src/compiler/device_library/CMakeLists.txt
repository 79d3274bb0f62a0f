# Bitcode that candor-lower links into kernels.
set(llvm_bin ${CANDOR_LLVM_DIR}/bin)

set(parts)
foreach(name c_library complex)
  add_custom_command(OUTPUT ${name}.bc DEPENDS ${name}.cpp VERBATIM
    COMMAND ${llvm_bin}/clang++ -std=c++20 -O1 -Xclang -disable-llvm-passes -fno-math-errno -fno-exceptions -fPIC
            -emit-llvm -c ${CMAKE_CURRENT_SOURCE_DIR}/${name}.cpp -o ${name}.bc)
  list(APPEND parts ${name}.bc)
endforeach()
add_custom_command(OUTPUT ${CANDOR_PRIVATE_DIR}/device-library.bc DEPENDS ${parts} VERBATIM
  COMMAND ${llvm_bin}/llvm-link ${parts} -o ${CANDOR_PRIVATE_DIR}/device-library.bc)

add_custom_command(OUTPUT ${CANDOR_PRIVATE_DIR}/checks.bc VERBATIM
  DEPENDS checks.cpp ../format/check_abi.hpp ../format/launch_abi.hpp
  COMMAND ${llvm_bin}/clang++ -std=c++20 -O1 -fno-exceptions -fPIC -I${PROJECT_SOURCE_DIR}/src -emit-llvm
          -c ${CMAKE_CURRENT_SOURCE_DIR}/checks.cpp -o ${CANDOR_PRIVATE_DIR}/checks.bc)

add_custom_command(OUTPUT ${CANDOR_PRIVATE_DIR}/elementary.bc DEPENDS elementary.cpp VERBATIM
  COMMAND ${llvm_bin}/clang++ -std=c++20 -O2 -fno-math-errno -fno-exceptions -fno-slp-vectorize -fPIC -emit-llvm
          -c ${CMAKE_CURRENT_SOURCE_DIR}/elementary.cpp -o ${CANDOR_PRIVATE_DIR}/elementary.bc)

# The scalar math functions of libclc, so that a GPU needs no more than its driver.
set(libraries ${CANDOR_PRIVATE_DIR}/device-library.bc ${CANDOR_PRIVATE_DIR}/checks.bc ${CANDOR_PRIVATE_DIR}/elementary.bc)
function(candor_extract_math family triple)
  find_file(CANDOR_LIBCLC_${family} ${triple}.bc PATHS ${CANDOR_LLVM_DIR}/share/clc /usr/lib/clc /usr/share/clc REQUIRED)
  set(output ${CANDOR_PRIVATE_DIR}/math-${family}.bc)
  add_custom_command(OUTPUT ${output} DEPENDS ${CANDOR_LIBCLC_${family}} VERBATIM
    COMMAND ${llvm_bin}/llvm-extract --recursive "--rfunc=^_Z[0-9]+[a-z0-9]+[fd]+(Pi|i)?$" "--rglob=."
            ${CANDOR_LIBCLC_${family}} -o ${output})
  set(libraries ${libraries} ${output} PARENT_SCOPE)
endfunction()
candor_extract_math(ptx nvptx64--)
candor_extract_math(amdgcn amdgcn-amd-amdhsa)

add_custom_target(candor_bitcode ALL DEPENDS ${libraries})
