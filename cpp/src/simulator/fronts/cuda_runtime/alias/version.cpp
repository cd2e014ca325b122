// The one function that has the same name in CUDA 12 and 13, and must answer differently.
#include "../generated.hpp"

using namespace simulator::cuda_runtime;

extern "C" __attribute__((visibility("default"))) int cudaRuntimeGetVersion(int* version) {
  if (version == nullptr) return cudaErrorInvalidValue;
  *version = RELEASE::CUDART_VERSION;
  return cudaSuccess;
}
