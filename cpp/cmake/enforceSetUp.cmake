# What depends on the project that takes enforce, however it does so.
function(enforce_set_up headers)
  # Before CMake 3.22, a feature of a language that is not enabled is an error.
  set_property(TARGET ${headers} APPEND PROPERTY INTERFACE_COMPILE_FEATURES
    "$<BUILD_INTERFACE:$<$<BOOL:$<CUDA_COMPILER_ID>>:cuda_std_17>>")
  if(CMAKE_VERSION VERSION_GREATER_EQUAL 3.22)
    set_property(TARGET ${headers} APPEND PROPERTY INTERFACE_COMPILE_FEATURES
      "$<BUILD_INTERFACE:hip_std_17>")
  endif()

  if(TARGET enforce::compiled OR NOT CMAKE_CXX_COMPILER_LOADED)
    return()
  endif()
  # It is built by the project that links it, with that project's compiler and flags.
  add_library(enforce_compiled STATIC EXCLUDE_FROM_ALL
    "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/implementation.cpp")
  set_target_properties(enforce_compiled PROPERTIES POSITION_INDEPENDENT_CODE ON)
  target_compile_definitions(enforce_compiled PUBLIC ENFORCE_SEPARATE_COMPILATION)
  target_link_libraries(enforce_compiled PUBLIC ${headers})
  # An imported target may be named in the project's own install(EXPORT).
  add_library(enforce::compiled INTERFACE IMPORTED GLOBAL)
  target_link_libraries(enforce::compiled INTERFACE enforce_compiled)
endfunction()
