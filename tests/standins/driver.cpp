// Stands in for a driver of NVIDIA's that misbehaves, which the simulator never does.
// STANDIN_DRIVER chooses how, and `standin_log` puts any line in its log.
#include <cuda.h>
#include <pthread.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <string>

namespace {

bool is(const char* mode) {
  const char* actual = std::getenv("STANDIN_DRIVER");
  return actual != nullptr && std::strcmp(actual, mode) == 0;
}

std::string unread_log;

}  // namespace

CUresult cuInit(unsigned /*flags*/) {
  std::puts("{\"loaded\": \"a driver may print anything\"");
  std::fflush(stdout);
  while (is("hanging")) pause();
  if (is("crashing")) std::abort();
  return is("mismatched") ? CUDA_ERROR_SYSTEM_DRIVER_MISMATCH : CUDA_SUCCESS;
}

CUresult cuDriverGetVersion(int* version) {
  *version = is("old") ? 11080 : 13000;
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetCount(int* count) {
  *count = 2;
  return CUDA_SUCCESS;
}

CUresult cuDeviceGet(CUdevice* device, int ordinal) {
  *device = ordinal;
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetName(char* name, int size, CUdevice device) {
  if (is("vague")) return CUDA_ERROR_UNKNOWN;
  std::snprintf(name, static_cast<size_t>(size), "Stand-in %d", device);
  return CUDA_SUCCESS;
}

CUresult cuDeviceTotalMem(size_t* bytes, CUdevice /*device*/) {
  *bytes = size_t{16} << 30U;
  return is("vague") ? CUDA_ERROR_UNKNOWN : CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice device) {
  if (attribute == CU_DEVICE_ATTRIBUTE_WARP_SIZE) *value = 32;
  if (attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)
    *value = is("mixed") ? 8 + device : 9;
  if (attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR) *value = 0;
  return is("vague") ? CUDA_ERROR_UNKNOWN : CUDA_SUCCESS;
}

CUresult cuLogsDumpToMemory(CUlogIterator* /*cursor*/, char* buffer, size_t* size,
                            unsigned /*flags*/) {
  *size = unread_log.copy(buffer, *size);
  unread_log.clear();
  return CUDA_SUCCESS;
}

extern "C" void standin_log(const char* line) {
  const std::time_t now = std::time(nullptr);
  char stamp[32];
  std::strftime(stamp, sizeof stamp, "[%T.000][", std::localtime(&now));
  unread_log += stamp + std::to_string(pthread_self()) + "][CUDA][E] " + line + '\n';
}
