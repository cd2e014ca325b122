simulator_front(cuda)
add_part(simulator_runtime_for_cuda fronts/runtime)
target_sources(enforce_simulator_cuda PRIVATE $<TARGET_OBJECTS:simulator_runtime_for_cuda>)
foreach(major 12 13)
  simulator_alias(cuda cuda_runtime_${major} libcudart.so.${major} VERSIONS libcudart.so.${major}
    SOURCES alias/version.cpp DEFINITIONS RELEASE=v${major})
endforeach()
