simulator_front(cuda)
# cuBLASLt has no alias. Some programs load the real cuBLAS by its path, and that needs private
# functions of the real cuBLASLt. Being preloaded, our functions still come before both.
foreach(major 12 13)
  simulator_alias(cuda cublas_${major} libcublas.so.${major} VERSIONS libcublas.so.${major})
endforeach()
