# add_sycl_to_target(TARGET name [SOURCES files...])
#
# Compiles the target's C++ files with candor++, whatever the project's compiler is, and links it with Candor.
# SOURCES is accepted, since other SYCL implementations need it, and changes nothing.
function(add_sycl_to_target)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" TARGET SOURCES)
  if(NOT arg_TARGET OR arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "usage: add_sycl_to_target(TARGET name [SOURCES files...])")
  endif()
  get_property(compiler GLOBAL PROPERTY CANDOR_COMPILER)
  get_property(launcher TARGET ${arg_TARGET} PROPERTY CXX_COMPILER_LAUNCHER)
  if(launcher MATCHES --in-place-of)
    return()
  endif()

  # src/compiler/driver/launcher.hpp describes these options.
  list(TRANSFORM launcher PREPEND --launcher=)
  if(NOT (CMAKE_CXX_COMPILER_ID STREQUAL Clang AND CMAKE_CXX_COMPILER_VERSION MATCHES "^22[.]"))
    list(APPEND launcher --foreign)
    get_property(linker_launcher TARGET ${arg_TARGET} PROPERTY CXX_LINKER_LAUNCHER)
    set_property(TARGET ${arg_TARGET} PROPERTY CXX_LINKER_LAUNCHER ${compiler} --add-runtimes ${linker_launcher})
  endif()
  set_property(TARGET ${arg_TARGET} PROPERTY CXX_COMPILER_LAUNCHER ${compiler} ${launcher} --in-place-of)
  set_property(TARGET ${arg_TARGET} PROPERTY CXX_SCAN_FOR_MODULES OFF)
  # target_link_libraries would force the project to use, or not to use, PRIVATE and PUBLIC.
  set_property(TARGET ${arg_TARGET} APPEND PROPERTY LINK_LIBRARIES Candor::sycl)
  set_property(TARGET ${arg_TARGET} APPEND PROPERTY INTERFACE_LINK_LIBRARIES Candor::sycl)

  if(TARGET candor_plugin) # Candor is being built in the same project
    add_dependencies(${arg_TARGET} candor_driver candor_plugin)
    get_target_property(sources ${arg_TARGET} SOURCES)
    get_target_property(folder candor_plugin LIBRARY_OUTPUT_DIRECTORY)
    set_property(SOURCE ${sources} TARGET_DIRECTORY ${arg_TARGET} APPEND PROPERTY OBJECT_DEPENDS ${folder}/candor-plugin.so)
  endif()
endfunction()
