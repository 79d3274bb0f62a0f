find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module ${SKBUILD_SABI_COMPONENT})
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir OUTPUT_VARIABLE nanobind_ROOT
                OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
find_package(nanobind CONFIG REQUIRED)

nanobind_add_module(candor_python NB_SUPPRESS_WARNINGS NOMINSIZE NOSTRIP STABLE_ABI NB_DOMAIN candor
  native/arguments.cpp
  native/arrays.cpp
  native/callbacks.cpp
  native/devices.cpp
  native/dlpack.cpp
  native/events.cpp
  native/failures.cpp
  native/gpu_libraries.cpp
  native/hip_runtimes.cpp
  native/interrupts.cpp
  native/kernels.cpp
  native/memory.cpp
  native/module.cpp
  native/queue.cpp
  native/sequence.cpp)
candor_compile_in_batches(candor_python)
target_link_libraries(candor_python PRIVATE candor candor_c candor_diagnostic)
target_link_options(candor_python PRIVATE LINKER:--exclude-libs,ALL)
# A RUNPATH would turn off the RPATH of conda's Python, and so load the system's C++ library in place of conda's newer one.
if(SKBUILD)
  target_link_options(candor_python PRIVATE LINKER:--disable-new-dtags)
endif()
target_compile_options(candor_python PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O2>)

# The package's folder is an installation, with the Python files beside its bin and lib. In the build it is made of links.
set(package ${CMAKE_CURRENT_BINARY_DIR}/candor)
set_target_properties(candor_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package} INSTALL_RPATH $ORIGIN/lib)
file(MAKE_DIRECTORY ${package})
file(GLOB parts CONFIGURE_DEPENDS candor/[a-z]* candor/_*.py*)
foreach(part ${parts} ${CANDOR_BIN_DIR} ${CANDOR_LIB_DIR} ${PROJECT_SOURCE_DIR}/include)
  cmake_path(GET part FILENAME name)
  file(CREATE_LINK ${part} ${package}/${name} SYMBOLIC)
endforeach()

# Extensions for dpctl link to a library of this name in the package's folder.
file(CONFIGURE OUTPUT ${package}/libDPCTLSyclInterface.so CONTENT "INPUT(lib/libcandor_c.so.0)\n")

if(SKBUILD)
  install(FILES ${package}/libDPCTLSyclInterface.so DESTINATION .)
  install(TARGETS candor_python LIBRARY DESTINATION .)
endif()
