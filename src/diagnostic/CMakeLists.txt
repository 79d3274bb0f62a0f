add_library(candor_diagnostic STATIC code.cpp json.cpp log.cpp rank.cpp render.cpp report.cpp settings.cpp text.cpp)
target_link_libraries(candor_diagnostic PUBLIC candor_options nlohmann_json::nlohmann_json)
set_source_files_properties(settings.cpp PROPERTIES COMPILE_DEFINITIONS CANDOR_BUILD_LLVM_DIR="${CANDOR_LLVM_DIR}")
