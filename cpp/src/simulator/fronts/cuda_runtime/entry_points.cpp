// The way from the runtime to the driver.
#include "call.hpp"
#include "fronts/cuda_driver/driver.hpp"

namespace simulator::cuda_runtime {

EXPORTED int cudaDriverGetVersion(int* version) {
  return answer(version, [] { return v13::CUDART_VERSION; });
}

EXPORTED int cudaGetDriverEntryPointByVersion(const char* name, void** function, unsigned version,
                                              unsigned long long flags, int* finding) {
  if (const int status = call([&] {
        require(name != nullptr && function != nullptr);
        devices();
      })) {
    return status;
  }
  const bool is_per_thread = flags == cudaEnableDefault ? this_thread().has_own_default_stream
                                                        : flags == cudaEnablePerThreadDefaultStream;
  *function = cuda_driver::find_function(name, static_cast<int>(version), is_per_thread);
  store_if_asked(finding, *function != nullptr ? cudaDriverEntryPointSuccess
                                               : cudaDriverEntryPointSymbolNotFound);
  return cudaSuccess;
}
PER_THREAD(cudaGetDriverEntryPointByVersion, _ptsz, 5)

// CUDA 13 has deprecated it.
EXPORTED int cudaGetDriverEntryPoint(const char* name, void** function, unsigned long long flags,
                                     int* finding) {
  return cudaGetDriverEntryPointByVersion(name, function, v12::CUDART_VERSION, flags, finding);
}
PER_THREAD(cudaGetDriverEntryPoint, _ptsz, 4)

// With no profiler, these do nothing on a real GPU too.
EXPORTED int cudaProfilerStart() { return cudaSuccess; }
EXPORTED int cudaProfilerStop() { return cudaSuccess; }

}  // namespace simulator::cuda_runtime
