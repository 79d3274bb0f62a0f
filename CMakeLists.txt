cmake_minimum_required(VERSION 3.25)
set(CANDOR_LLVM_DIR /usr/lib/llvm-22 CACHE PATH "The folder with the bin, include and lib of Clang and LLVM 22")
set(CANDOR_BUNDLED_LLVM "" CACHE PATH "A toolchain from scripts/portable, which the installation then carries")
# A conda environment has the other libraries beside LLVM.
if(EXISTS ${CANDOR_LLVM_DIR}/conda-meta)
  list(APPEND CMAKE_PREFIX_PATH ${CANDOR_LLVM_DIR})
endif()
if(SKBUILD AND NOT CANDOR_BUNDLED_LLVM)
  include(cmake/WheelToolchain.cmake)
endif()
project(Candor VERSION 0.2.0 LANGUAGES C CXX
        DESCRIPTION "A SYCL 2020 implementation whose failures explain themselves")

option(CANDOR_BUILD_TESTS "Define the test, example and benchmark targets" ${PROJECT_IS_TOP_LEVEL})
option(CANDOR_PYTHON "Build the Python package, with the nanobind of Python_EXECUTABLE" OFF)
option(CANDOR_WERROR "Treat compiler warnings as errors" OFF)

if(NOT CMAKE_SYSTEM_NAME STREQUAL Linux OR NOT CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  message(FATAL_ERROR "Candor needs Linux on x86-64")
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers $<$<BOOL:${CANDOR_WERROR}>:-Werror>)

# The build folder is laid out like an installation, so every part finds the others in the same way in both.
set(CANDOR_BIN_DIR ${PROJECT_BINARY_DIR}/bin)
set(CANDOR_LIB_DIR ${PROJECT_BINARY_DIR}/lib)
set(CANDOR_PRIVATE_DIR ${CANDOR_LIB_DIR}/candor)
file(MAKE_DIRECTORY ${CANDOR_PRIVATE_DIR})
file(CREATE_LINK ${PROJECT_SOURCE_DIR}/include ${PROJECT_BINARY_DIR}/include SYMBOLIC)

include(cmake/AddSyclToTarget.cmake)
include(cmake/Batches.cmake)
set_property(GLOBAL PROPERTY CANDOR_COMPILER ${CANDOR_BIN_DIR}/candor++)
add_subdirectory(src)
include(cmake/Package.cmake)
if(CANDOR_PYTHON)
  add_subdirectory(python)
endif()

if(CANDOR_BUILD_TESTS)
  enable_testing()
  add_subdirectory(examples EXCLUDE_FROM_ALL)
  add_subdirectory(tests EXCLUDE_FROM_ALL)
endif()
