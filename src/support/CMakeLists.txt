add_library(candor_support STATIC blocked_threads.cpp elf_file.cpp hash.cpp subprocess.cpp)
target_link_libraries(candor_support PUBLIC candor_options)

add_executable(candor_supervisor supervisor.cpp)
target_link_libraries(candor_supervisor PRIVATE candor_options)
set_target_properties(candor_supervisor PROPERTIES OUTPUT_NAME candor-supervisor
                      RUNTIME_OUTPUT_DIRECTORY ${CANDOR_PRIVATE_DIR})
add_dependencies(candor_support candor_supervisor)
