simulator_front(cuda)
simulator_alias(cuda cudnn libcudnn.so.9 VERSIONS libcudnn.so.9)
