# Header-only use of these keeps them out of an installation's dependencies.
find_package(fmt 9 REQUIRED GLOBAL)
find_package(nlohmann_json 3.11 REQUIRED GLOBAL)

add_library(candor_options INTERFACE)
target_include_directories(candor_options INTERFACE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src
                           $<TARGET_PROPERTY:fmt::fmt-header-only,INTERFACE_INCLUDE_DIRECTORIES>)
target_compile_definitions(candor_options INTERFACE CANDOR_VERSION="${PROJECT_VERSION}")
target_compile_options(candor_options INTERFACE -ffunction-sections -fdata-sections -fno-semantic-interposition)
target_link_options(candor_options INTERFACE LINKER:--gc-sections LINKER:--as-needed)
# Before glibc 2.34, these were not part of libc.
target_link_libraries(candor_options INTERFACE dl pthread rt)

add_subdirectory(support)
add_subdirectory(diagnostic)
add_subdirectory(format)
add_subdirectory(toolchain)
add_subdirectory(adapter)
add_subdirectory(compiler)
add_subdirectory(doctor)
add_subdirectory(runtime)
add_subdirectory(c_api)
add_subdirectory(cli)
