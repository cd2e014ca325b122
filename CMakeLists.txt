cmake_minimum_required(VERSION 3.18...4.0)
project(enforce VERSION 0.3.0 LANGUAGES NONE)
# Enabled only here, C++ would break a parent project that has only CUDA.
if(CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  enable_language(CXX)
endif()

add_library(enforce INTERFACE)
add_library(enforce::enforce ALIAS enforce)
target_compile_features(enforce INTERFACE cxx_std_17)
# For <enforce/enforce.h>, which asks for no C++ and raises no standard.
add_library(enforce_c INTERFACE)
add_library(enforce::c ALIAS enforce_c)
set_target_properties(enforce_c PROPERTIES EXPORT_NAME c)
foreach(target enforce enforce_c)
  target_include_directories(${target} INTERFACE
    $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/cpp/include>
    $<INSTALL_INTERFACE:include>)
endforeach()
include(cpp/cmake/enforceSetUp.cmake)
enforce_set_up(enforce)

# A project that takes us by add_subdirectory or FetchContent installs only its own files, unless it
# asks for the component. It needs our export all the same, to export a target that links ours.
set(only_if_asked COMPONENT enforce EXCLUDE_FROM_ALL)
if(CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  set(only_if_asked "")
endif()
include(CMakePackageConfigHelpers)
write_basic_package_version_file(enforceConfigVersion.cmake
  COMPATIBILITY SameMinorVersion ARCH_INDEPENDENT)
install(TARGETS enforce enforce_c EXPORT enforce)
install(EXPORT enforce FILE enforceTargets.cmake NAMESPACE enforce::
  DESTINATION share/cmake/enforce ${only_if_asked})
install(DIRECTORY cpp/include/ DESTINATION include ${only_if_asked})
install(DIRECTORY cpp/cmake/ DESTINATION share/cmake/enforce ${only_if_asked})
install(FILES ${PROJECT_BINARY_DIR}/enforceConfigVersion.cmake
  DESTINATION share/cmake/enforce ${only_if_asked})

if(SKBUILD AND CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  add_subdirectory(cpp/run)
  add_subdirectory(cpp/src)
endif()
