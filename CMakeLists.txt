cmake_minimum_required(VERSION 3.18...4.0)
project(enforce VERSION 0.1.0 LANGUAGES CXX)

add_library(enforce INTERFACE)
add_library(enforce::enforce ALIAS enforce)
target_compile_features(enforce INTERFACE cxx_std_17)
target_include_directories(enforce INTERFACE
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/cpp/include>
  $<INSTALL_INTERFACE:include>)

# A project that takes us by add_subdirectory or FetchContent installs only its own files.
if(CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  include(CMakePackageConfigHelpers)
  write_basic_package_version_file(enforceConfigVersion.cmake
    COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)
  install(DIRECTORY cpp/include/ DESTINATION include)
  install(TARGETS enforce EXPORT enforce)
  install(EXPORT enforce FILE enforceConfig.cmake NAMESPACE enforce::
    DESTINATION share/cmake/enforce)
  install(FILES ${PROJECT_BINARY_DIR}/enforceConfigVersion.cmake DESTINATION share/cmake/enforce)

  if(SKBUILD)
    find_package(Python REQUIRED COMPONENTS Interpreter Development.Module)
    find_package(pybind11 CONFIG REQUIRED)
    file(GLOB native_sources CONFIGURE_DEPENDS cpp/src/*.cpp)
    pybind11_add_module(_native ${native_sources})
    target_compile_features(_native PRIVATE cxx_std_17)
    install(TARGETS _native DESTINATION .)
  endif()
endif()
