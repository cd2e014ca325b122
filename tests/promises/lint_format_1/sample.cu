// The files beside this one were written by release 0.2.0. None of the three may change.
#include <cuda_runtime.h>

__global__ void scale(float* data) { data[threadIdx.x] *= 2; }

void run(float* data) {
  cudaSetDevice(0);
  cudaSetDevice(0);
  scale<<<1, 32>>>(data);
  cudaFree(data);
}
