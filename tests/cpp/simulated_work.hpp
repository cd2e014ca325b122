// Work for the simulated GPU, from code that a host compiler builds.
#pragma once

#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <unistd.h>

#include <atomic>
#include <enforce/handlers.hpp>
#include <vector>

#include "harness.hpp"

namespace simulated {

inline cudaError_t allocate(std::size_t size) {
  void* data = nullptr;
  return cudaMalloc(&data, size);
}

inline std::vector<enforce::Error>& collect_warnings() {
  static std::vector<enforce::Error> warnings;
  enforce::set_warning_handler([](const enforce::Error& error) { warnings.push_back(error); });
  return warnings;
}

// It does not take turns with the default stream.
inline cudaStream_t a_stream() {
  static cudaStream_t stream = nullptr;
  if (stream == nullptr) cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  return stream;
}

inline const void* kernel_named(const std::string& name) {
  const std::string ptx = ".version 8.0\n.target sm_90\n.entry " + name + "() {}";
  cudaLibrary_t library = nullptr;
  cudaKernel_t kernel = nullptr;
  cudaLibraryLoadData(&library, ptx.c_str(), nullptr, nullptr, 0, nullptr, nullptr, 0);
  EXPECT(cudaLibraryGetKernel(&kernel, library, name.c_str()) == cudaSuccess);
  return kernel;
}

inline cudaError_t launch(const std::string& name) {
  return cudaLaunchKernel(kernel_named(name), 1, 1, nullptr, 0, nullptr);
}

inline cudaError_t launch_failing(cudaError_t status, bool is_fatal) {
  void* plan = dlsym(RTLD_DEFAULT, "enforce_simulator_plan_fault");
  EXPECT(plan != nullptr);
  reinterpret_cast<void (*)(const char*, int, int)>(plan)("failing", status, is_fatal ? 1 : 0);
  return launch("failing");
}

// The driver's log follows the parts.
inline std::string parts_of(const std::string& detail) {
  return detail.substr(0, detail.find('\n'));
}

// It fills the last-error slot.
inline void refuse_launch(cudaError_t status) { EXPECT(launch_failing(status, false) == status); }

// For the next wait to find, and every call after it.
inline void fault_later(cudaError_t status) { EXPECT(launch_failing(status, true) == cudaSuccess); }

// A kernel seems to run until the program next waits, for any stream.
inline bool has_waited_since_launch() { return cudaStreamQuery(nullptr) != cudaErrorNotReady; }

// Sets the flag a while after the stream has reached this.
inline void set_slowly(std::atomic<bool>& flag, cudaStream_t stream) {
  const auto set = [](void* target) {
    usleep(100'000);
    *static_cast<std::atomic<bool>*>(target) = true;
  };
  EXPECT(cudaLaunchHostFunc(stream, set, &flag) == cudaSuccess);
}

}  // namespace simulated
