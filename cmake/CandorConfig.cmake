include(${CMAKE_CURRENT_LIST_DIR}/CandorTargets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/AddSyclToTarget.cmake)

get_filename_component(CANDOR_COMPILER ${CMAKE_CURRENT_LIST_DIR}/../../../bin/candor++ ABSOLUTE)
set_property(GLOBAL PROPERTY CANDOR_COMPILER ${CANDOR_COMPILER})
