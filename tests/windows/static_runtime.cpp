// Stands in for CUDA's static runtime, which only MSVC can link.
#include <cuda_runtime_api.h>

static thread_local cudaError_t slot = cudaSuccess;

cudaError_t cudaMalloc(void** /*data*/, size_t /*size*/) {
  return slot = cudaErrorMemoryAllocation;
}
cudaError_t cudaPeekAtLastError() { return slot; }
cudaError_t cudaGetLastError() {
  const cudaError_t held = slot;
  slot = cudaSuccess;
  return held;
}

cudaError_t cudaDeviceSynchronize() { return cudaSuccess; }
cudaError_t cudaStreamSynchronize(cudaStream_t /*stream*/) {
  return slot = cudaErrorIllegalAddress;
}
cudaError_t cudaStreamIsCapturing(cudaStream_t /*stream*/, cudaStreamCaptureStatus* /*status*/) {
  return cudaSuccess;
}
cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode* /*mode*/) {
  return cudaSuccess;
}
