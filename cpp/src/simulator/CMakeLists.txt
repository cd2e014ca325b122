# The simulated GPU. Each platform gets one library, which holds the model and the platform's fronts.
# Beside it lie small aliases with the vendors' sonames, so that the real libraries are not loaded.
cmake_minimum_required(VERSION 3.18...4.0)
project(enforce_simulator LANGUAGES C CXX)

set(FRONTS "" CACHE STRING "The folders of fronts/ to build; by default, all")

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
set(CMAKE_INSTALL_RPATH $ORIGIN)
add_compile_options(-O1)  # more would only slow the build
find_package(Threads REQUIRED)

function(add_part name folder)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_library(${name} OBJECT ${sources})
  set_target_properties(${name} PROPERTIES UNITY_BUILD ON)
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR})
endfunction()

function(ship target platform)
  set_target_properties(${target} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${platform})
  target_link_options(${target} PRIVATE LINKER:--as-needed)
  install(TARGETS ${target} DESTINATION lib/simulator/${platform})
endfunction()

# Adds the .cpp files beside the caller to a platform, and a refusal for each of its functions.txt.
function(simulator_front platform)
  set(library enforce_simulator_${platform})
  if(NOT TARGET ${library})
    add_library(${library} SHARED $<TARGET_OBJECTS:simulator_model>)
    target_link_libraries(${library} PRIVATE Threads::Threads ${CMAKE_DL_LIBS})
    # It is preloaded, so it must not choose the program's C++ runtime, or lend out its own.
    target_link_options(${library} PRIVATE -static-libstdc++ -static-libgcc
      LINKER:--exclude-libs,ALL,--gc-sections,-Bsymbolic,--no-undefined
      LINKER:--version-script=${PROJECT_SOURCE_DIR}/exports.map)
    ship(${library} ${platform})
  endif()

  get_filename_component(front ${CMAKE_CURRENT_LIST_DIR} NAME)
  set(list ${CMAKE_CURRENT_LIST_DIR}/functions.txt)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${list})
  file(STRINGS ${list} lines REGEX "^[^#]")
  string(REGEX REPLACE "[ ;]*([A-Za-z0-9_]+)" "REFUSE(\\1)\n" refusals "${lines}")
  file(CONFIGURE OUTPUT ${front}_refusals.c @ONLY CONTENT [[
int not_modelled_in_@front@(const char* name);
#define REFUSE(name) __attribute__((weak)) int name(void) { return not_modelled_in_@front@(#name); }
@refusals@]])
  set(refusals_file ${PROJECT_BINARY_DIR}/${front}_refusals.c)
  set_source_files_properties(${refusals_file} PROPERTIES COMPILE_OPTIONS -O0)

  add_part(simulator_${front} ${CMAKE_CURRENT_LIST_DIR})
  target_sources(${library} PRIVATE $<TARGET_OBJECTS:simulator_${front}> ${refusals_file})
endfunction()

# Makes `name`.so, which stands in for `soname`. VERSIONS are the symbol versions that the real one
# defines. SOURCES may define what differs between sonames, which gets the first version.
function(simulator_alias platform name soname)
  cmake_parse_arguments(PARSE_ARGV 3 given "" "" "VERSIONS;SOURCES;DEFINITIONS")
  list(TRANSFORM given_SOURCES PREPEND ${CMAKE_CURRENT_LIST_DIR}/)
  add_library(${name} MODULE ${PROJECT_SOURCE_DIR}/alias.c ${given_SOURCES})
  set_target_properties(${name} PROPERTIES PREFIX "")
  target_compile_definitions(${name} PRIVATE ${given_DEFINITIONS})
  target_link_libraries(${name} PRIVATE enforce_simulator_${platform})
  target_link_options(${name} PRIVATE LINKER:-soname,${soname})
  if(given_VERSIONS)
    list(POP_FRONT given_VERSIONS first)
    set(script "${first} { global: *; };\n")
    foreach(version ${given_VERSIONS})
      string(APPEND script "${version} {};\n")
    endforeach()
    file(CONFIGURE OUTPUT ${name}.map CONTENT "${script}")
    target_link_options(${name} PRIVATE LINKER:--version-script=${PROJECT_BINARY_DIR}/${name}.map)
  endif()
  ship(${name} ${platform})
endfunction()

add_part(simulator_model model)
target_sources(simulator_model PRIVATE control.cpp executor.cpp)

file(GLOB front_files CONFIGURE_DEPENDS fronts/*/front.cmake)
if(FRONTS)
  list(TRANSFORM FRONTS REPLACE ".+" "fronts/\\0/front.cmake" OUTPUT_VARIABLE front_files)
endif()
foreach(front_file ${front_files})
  include(${front_file})
endforeach()
