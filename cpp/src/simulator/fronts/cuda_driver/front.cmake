simulator_front(cuda)
simulator_alias(cuda cuda_driver libcuda.so.1)

# Triton links what it compiles to a file of this name.
simulator_alias(cuda cuda_driver_to_link libcuda.so.1)
set_target_properties(cuda_driver_to_link PROPERTIES OUTPUT_NAME libcuda SUFFIX .so.1)
