// Stands in for the DLLs that come with a GPU's driver, and for cuDNN. It is copied to each name.
#include <windows.h>

#include <cstdio>
#include <cstring>

#define EXPORTED extern "C" __declspec(dllexport)

namespace {

constexpr long long kGiB = 1LL << 30;
int hip_slot = 0;

template <class T>
int give(T* place, T value) {
  *place = value;
  return 0;
}

}  // namespace

EXPORTED int cuCtxGetCurrent(void** context) { return give<void*>(context, &hip_slot); }
EXPORTED int cuCtxGetDevice(int* device) { return give(device, 3); }
EXPORTED int cuDeviceTotalMem_v2(long long* total, int /*device*/) { return give(total, 8 * kGiB); }
EXPORTED int cuDeviceGetPCIBusId(char* /*bus*/, int /*size*/, int /*device*/) { return 0; }

EXPORTED int cuLogsDumpToMemory(unsigned* /*cursor*/, char* log, size_t* size, unsigned /*flags*/) {
  SYSTEMTIME now;
  GetLocalTime(&now);
  char head[64];
  std::snprintf(head, sizeof head, "[%02d:%02d:%02d.000][%lu][CUDA][E]", now.wHour, now.wMinute,
                now.wSecond, GetCurrentThreadId());
  std::snprintf(log, *size,
                "%s Bad flags\r\n%s Returning 1 (CUDA_ERROR_INVALID_VALUE) from cuInit\r\n", head,
                head);
  return 0;
}

EXPORTED int nvmlInit_v2() { return 0; }
EXPORTED int nvmlDeviceGetHandleByPciBusId_v2(const char* /*bus*/, void** /*card*/) { return 0; }
EXPORTED int nvmlDeviceGetMemoryInfo(void* /*card*/, long long* sizes) {
  return give(sizes, 8 * kGiB) + give(sizes + 1, kGiB);
}

EXPORTED void cudnnGetLastErrorString(char* text, size_t size) {
  std::snprintf(text, size, "The filter has no channels.");
}

EXPORTED int hipSetDevice(int /*device*/) { return hip_slot = 101; }
EXPORTED int hipPeekAtLastError() { return hip_slot; }
EXPORTED int hipGetLastError() {
  const int held = hip_slot;
  hip_slot = 0;
  return held;
}
