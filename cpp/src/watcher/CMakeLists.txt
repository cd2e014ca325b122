# The library that `enforce run --watch` preloads. It is C++ that needs no C++ runtime.
cmake_minimum_required(VERSION 3.18...4.0)
project(enforce_watcher LANGUAGES CXX ASM)

# It passes arguments on as x86-64 lays them out. Elsewhere, `--watch` says that it is missing.
if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  return()
endif()

# functions.inc has a FUNCTION(symbol, library, words) for each function, in the order of strcmp.
set(list ${PROJECT_SOURCE_DIR}/../../../src/enforce/_watch/functions.txt)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${list})
file(STRINGS ${list} lines REGEX "^[^#]")
set(functions "")
foreach(line ${lines})
  string(REPLACE " " ";" symbols ${line})
  list(POP_FRONT symbols library words)
  list(TRANSFORM symbols REPLACE ".+" "FUNCTION(\\0, ${library}, ${words})")
  list(APPEND functions ${symbols})
endforeach()
list(SORT functions)
list(JOIN functions "\n" functions)
file(CONFIGURE OUTPUT functions.inc CONTENT "${functions}\n")

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(enforce_watcher MODULE doors.S ${sources})
set_target_properties(enforce_watcher PROPERTIES
  PREFIX "" CXX_STANDARD 17 CXX_VISIBILITY_PRESET hidden SKIP_BUILD_RPATH ON)
target_include_directories(enforce_watcher PRIVATE ${PROJECT_BINARY_DIR})
# The loader tells by the return address who is asking, so no call to it may become a jump.
target_compile_options(enforce_watcher PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-O2 -fno-exceptions
  -fno-optimize-sibling-calls -fno-stack-protector -ftls-model=initial-exec>)
# A job's programs may run on an older C library, as in a container, and would not start if the
# watcher asked for a version of ours. So it is linked to empty libraries of the same names.
file(CONFIGURE OUTPUT empty.S CONTENT ".section .note.GNU-stack, \"\", @progbits\n")
foreach(name libdl.so.2 libpthread.so.0 libc.so.6)
  add_library(empty_${name} SHARED ${PROJECT_BINARY_DIR}/empty.S)
  set_target_properties(empty_${name} PROPERTIES NO_SONAME ON LINKER_LANGUAGE CXX)
  target_link_options(empty_${name} PRIVATE -nostdlib LINKER:-soname,${name})
  add_dependencies(enforce_watcher empty_${name})
  target_link_libraries(enforce_watcher PRIVATE $<TARGET_FILE:empty_${name}>)
endforeach()
target_link_libraries(enforce_watcher PRIVATE gcc_eh gcc)
target_link_options(enforce_watcher PRIVATE -nodefaultlibs
  LINKER:--no-as-needed,--wrap=_dl_find_object,--exclude-libs,ALL,-Bsymbolic,-z,now)
install(TARGETS enforce_watcher DESTINATION lib)
