// Stands in for HIP, so that g++ can race the device checks on host threads: the simulator runs no
// AMD code. "Device memory" is the host's, and a launch has ended when it returns.
#pragma once
#define HIP_INCLUDE_HIP_HIP_RUNTIME_API_H

#include <cstdio>
#include <cstring>
#include <thread>
#include <vector>

#define __device__

struct Index {
  unsigned x, y, z;
};
inline thread_local Index blockIdx, threadIdx;

// A device's atomics order nothing, so neither do these: the sanitizer must see no more than it
// would.
template <class T>
T atomicAdd(T* at, T value) {
  return __atomic_fetch_add(at, value, __ATOMIC_RELAXED);
}
inline unsigned atomicOr(unsigned* at, unsigned value) {
  return __atomic_fetch_or(at, value, __ATOMIC_RELAXED);
}
inline unsigned atomicExch(unsigned* at, unsigned value) {
  return __atomic_exchange_n(at, value, __ATOMIC_RELAXED);
}
inline unsigned atomicCAS(unsigned* at, unsigned expected, unsigned value) {
  __atomic_compare_exchange_n(at, &expected, value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  return expected;
}
inline void __threadfence_system() {}

enum hipError_t { hipSuccess };
enum hipMemcpyKind { hipMemcpyHostToDevice, hipMemcpyDeviceToHost };
enum hipStreamCaptureStatus { hipStreamCaptureStatusNone };
enum hipStreamCaptureMode : int {};
using hipStream_t = struct Stream*;

inline hipError_t hipGetLastError() { return hipSuccess; }
inline hipError_t hipDeviceSynchronize() { return hipSuccess; }
inline hipError_t hipStreamSynchronize(hipStream_t) { return hipSuccess; }
inline hipError_t hipStreamIsCapturing(hipStream_t, hipStreamCaptureStatus*) { return hipSuccess; }
inline hipError_t hipThreadExchangeStreamCaptureMode(hipStreamCaptureMode*) { return hipSuccess; }

inline hipError_t hipMemcpyToSymbolAsync(const void* symbol, const void* host, size_t size,
                                         size_t offset, hipMemcpyKind, hipStream_t) {
  std::memcpy(static_cast<char*>(const_cast<void*>(symbol)) + offset, host, size);
  return hipSuccess;
}

inline hipError_t hipMemcpyFromSymbolAsync(void* host, const void* symbol, size_t size,
                                           size_t offset, hipMemcpyKind, hipStream_t) {
  std::memcpy(host, static_cast<const char*>(symbol) + offset, size);
  return hipSuccess;
}

// Four blocks of sixteen threads.
inline void launch(void (*kernel)(int), int argument) {
  std::vector<std::thread> threads;
  for (unsigned index = 0; index < 64; ++index) {
    threads.emplace_back([=] {
      blockIdx = {index / 16, 0, 0};
      threadIdx = {index % 16, 0, 0};
      kernel(argument);
    });
  }
  for (auto& thread : threads) thread.join();
}
