find_package(CLI11 2 REQUIRED)

add_executable(candor_cli cache.cpp doctor.cpp explain.cpp ls.cpp main.cpp precompile.cpp targets.cpp)
candor_compile_in_batches(candor_cli)
target_link_libraries(candor_cli PRIVATE candor_doctor candor_toolchain CLI11::CLI11)
add_dependencies(candor_cli candor_lower candor_probe)
set_target_properties(candor_cli PROPERTIES OUTPUT_NAME candor RUNTIME_OUTPUT_DIRECTORY ${CANDOR_BIN_DIR})
add_custom_command(TARGET candor_cli POST_BUILD COMMAND ${CMAKE_COMMAND} -E create_symlink candor ${CANDOR_BIN_DIR}/sycl-ls)
