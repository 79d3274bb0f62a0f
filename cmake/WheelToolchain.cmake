# What the Makefile does before it configures, for pip. It installs nothing.
execute_process(COMMAND ${CMAKE_CURRENT_LIST_DIR}/../scripts/setup build --check RESULT_VARIABLE failed ERROR_VARIABLE why)
if(failed)
  message(FATAL_ERROR " ${why}")
endif()
if(NOT EXISTS ${CANDOR_LLVM_DIR}/bin/clang++)
  message(FATAL_ERROR " There is no ${CANDOR_LLVM_DIR}/bin/clang++. Set CANDOR_LLVM_DIR to the folder of Clang 22, or unset it and run:\n"
                      "   sudo apt-get install clang-22 llvm-22 llvm-22-dev libclang-22-dev liblld-22-dev\n"
                      " Without apt, set it to a conda environment that has the packages of scripts/conda-packages.txt.")
endif()
set(CMAKE_C_COMPILER ${CANDOR_LLVM_DIR}/bin/clang)
set(CMAKE_CXX_COMPILER ${CANDOR_LLVM_DIR}/bin/clang++)
find_program(CMAKE_CXX_COMPILER_LAUNCHER ccache)
if(NOT CMAKE_CXX_COMPILER_LAUNCHER)
  set(CMAKE_CXX_COMPILER_LAUNCHER "")
endif()
