// What docs/lint.md runs the linter on.
#include <cuda_runtime.h>

__global__ void scale(float* data) { data[threadIdx.x] *= 2; }

int main() {
  float* data;
  cudaMalloc(&data, 32 * sizeof(float));
  scale<<<1, 32>>>(data);
  cudaFree(data);
}
