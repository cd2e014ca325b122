include("${CMAKE_CURRENT_LIST_DIR}/enforceTargets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/enforceSetUp.cmake")
enforce_set_up(enforce::enforce)
