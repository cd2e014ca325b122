simulator_front(cuda)
foreach(major 12 13)
  simulator_alias(cuda cuda_runtime_${major} libcudart.so.${major} VERSIONS libcudart.so.${major}
    SOURCES alias/version.cpp DEFINITIONS RELEASE=v${major})
endforeach()
