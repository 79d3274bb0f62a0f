option(CANDOR_BATCHES "Compile the larger targets' files in batches: faster from scratch, slower after an edit" ON)

# candor_compile_in_batches(TARGET [ALONE files...])
#
# Three quarters of a file's build time go to headers, which a batch reads once. The files of such a target cannot use
# one private name twice. A file with options of its own is compiled alone in any case.
function(candor_compile_in_batches target)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" ALONE)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ${CANDOR_BATCHES} UNITY_BUILD_BATCH_SIZE 16)
  set_property(SOURCE ${arg_ALONE} PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

# A batch's source lies in the build folder. Under a relative path, the wheel's build finds it in the cache.
if(CMAKE_CXX_COMPILER_LAUNCHER MATCHES "ccache$")
  list(PREPEND CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_BINARY_DIR})
endif()
