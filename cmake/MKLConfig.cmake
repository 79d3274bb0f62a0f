# Gives a project that asks for oneMKL the oneMath that candor++ finds. CMake reads this file only if MKL_DIR names its
# folder, so it never hides a real oneMKL.
include(CheckCXXSourceCompiles)
include(CMakePushCheckState)
cmake_push_check_state(RESET)
set(CMAKE_REQUIRED_LINK_OPTIONS -qmkl)
check_cxx_source_compiles("#include <oneapi/mkl/types.hpp>\nint main() {}" CANDOR_FINDS_ONEMATH)
cmake_pop_check_state()
if(NOT CANDOR_FINDS_ONEMATH)
  unset(CANDOR_FINDS_ONEMATH CACHE)
  set(MKL_FOUND FALSE)
  set(MKL_NOT_FOUND_MESSAGE "Use candor++ as the C++ compiler, and set the environment variable CANDOR_ONEMATH_DIR to "
                            "the folder that oneMath is installed in. Candor's docs/libraries.md says how to build it.")
  return()
endif()

foreach(name MKL_DPCPP MKL_SYCL MKL_SYCL::BLAS MKL_SYCL::DFT MKL_SYCL::LAPACK MKL_SYCL::RNG MKL_SYCL::SPARSE)
  if(NOT TARGET MKL::${name})
    add_library(MKL::${name} INTERFACE IMPORTED)
    target_link_options(MKL::${name} INTERFACE -qmkl)
  endif()
endforeach()
