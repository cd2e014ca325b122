simulator_front(cuda)
simulator_alias(cuda nvml libnvidia-ml.so.1)
