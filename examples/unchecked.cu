// For trying `enforce lint`, and its --fix.
#include <cuda_runtime.h>

__global__ void scale(float* data) { data[threadIdx.x] *= 2; }

void prepare(float** data) {
  cudaMalloc(data, 1024);
  scale<<<1, 256>>>(*data);
}
