find_package(CLI11 2 REQUIRED)

add_executable(candor_cli explain.cpp ls.cpp main.cpp)
target_link_libraries(candor_cli PRIVATE candor candor_diagnostic CLI11::CLI11)
set_target_properties(candor_cli PROPERTIES OUTPUT_NAME candor RUNTIME_OUTPUT_DIRECTORY ${CANDOR_BIN_DIR}
                      INSTALL_RPATH $ORIGIN/../lib)
add_custom_command(TARGET candor_cli POST_BUILD COMMAND ${CMAKE_COMMAND} -E create_symlink candor ${CANDOR_BIN_DIR}/sycl-ls)
