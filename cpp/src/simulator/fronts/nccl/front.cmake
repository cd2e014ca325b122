simulator_front(cuda)
simulator_alias(cuda nccl libnccl.so.2)
