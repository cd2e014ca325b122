simulator_front(cuda)
simulator_alias(cuda cuda_driver libcuda.so.1)
