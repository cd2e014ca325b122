# The Python package's native module, and the libraries that it ships with.
find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 CONFIG REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp)
list(REMOVE_ITEM sources watchdog.cpp)
# As one unit, it reads pybind11's headers once, and leaves the linker nothing to optimize.
pybind11_add_module(_native NO_EXTRAS ${sources})
set_target_properties(_native PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(_native PRIVATE enforce::enforce ${CMAKE_DL_LIBS})
# It has a C++ runtime of its own, so that it loads where the system's is old. No exception may
# pass between the two, so it also shares none of pybind11's state with other extensions.
target_link_options(_native PRIVATE -static-libstdc++
  LINKER:--gc-sections,--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
target_compile_definitions(_native PRIVATE PYBIND11_STDLIB="_private_to_enforce")
install(TARGETS _native DESTINATION .)

# These are the same for every Python, and take most of the time.
set(ENFORCE_BUILT_LIBRARIES "" CACHE PATH
  "The lib folder of an earlier install of the same sources, to copy rather than build")
if(ENFORCE_BUILT_LIBRARIES)
  install(DIRECTORY ${ENFORCE_BUILT_LIBRARIES}/ DESTINATION lib USE_SOURCE_PERMISSIONS)
  return()
endif()
add_library(enforce_watchdog MODULE watchdog.cpp)
set_target_properties(enforce_watchdog PROPERTIES PREFIX "" CXX_STANDARD 17)
install(TARGETS enforce_watchdog DESTINATION lib)
add_subdirectory(simulator)
add_subdirectory(watcher)
