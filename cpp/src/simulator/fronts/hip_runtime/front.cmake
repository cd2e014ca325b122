simulator_front(hip)
add_part(simulator_runtime_for_hip fronts/runtime)
target_compile_definitions(simulator_runtime_for_hip PRIVATE FOR_HIP)
target_sources(enforce_simulator_hip PRIVATE $<TARGET_OBJECTS:simulator_runtime_for_hip>)

set(versions 4.2 4.3 4.4 4.5 5.0 5.1 5.2 5.3 5.5 5.6 6.0 6.1 6.2 6.4 6.5
  7.1 7.2 7.14 7.15 7.16 7.17 7.18)
list(TRANSFORM versions PREPEND hip_)
foreach(major 5 6 7)
  simulator_alias(hip hip_runtime_${major} libamdhip64.so.${major} VERSIONS ${versions})
endforeach()

simulator_alias(hip hip_runtime_by_path libamdhip64.so SOURCES alias/by_path.c)
target_compile_options(hip_runtime_by_path PRIVATE -O2)  # for its tail call
target_link_libraries(hip_runtime_by_path PRIVATE ${CMAKE_DL_LIBS})
