// What the simulator's cases share. They run on two devices of 16 GiB.
#pragma once

#include <cuda_runtime_api.h>

#include <atomic>
#include <thread>

#include "harness.hpp"

#define GIVES(status, ...) EXPECT_TEXT(cudaGetErrorName(__VA_ARGS__), #status)
#define OK(...) GIVES(cudaSuccess, __VA_ARGS__)

constexpr std::size_t kGiB = std::size_t{1} << 30U;

inline char* on_device(std::size_t bytes) {
  void* start = nullptr;
  OK(cudaMalloc(&start, bytes));
  return static_cast<char*>(start);
}

inline char byte_at(const char* address) {
  char byte = 0;
  OK(cudaMemcpy(&byte, address, 1, cudaMemcpyDeviceToHost));
  return byte;
}

inline cudaStream_t new_stream(unsigned flags = cudaStreamNonBlocking) {
  cudaStream_t stream = nullptr;
  OK(cudaStreamCreateWithFlags(&stream, flags));
  return stream;
}

inline cudaEvent_t recorded_in(cudaStream_t stream) {
  cudaEvent_t event = nullptr;
  OK(cudaEventCreate(&event));
  OK(cudaEventRecord(event, stream));
  return event;
}

// Keeps a stream busy until it is opened.
class Gate {
 public:
  explicit Gate(cudaStream_t stream) {
    const auto wait = [](void* is_open) {
      while (!*static_cast<std::atomic<bool>*>(is_open)) std::this_thread::yield();
    };
    OK(cudaLaunchHostFunc(stream, wait, is_open_));
  }
  void open() { *is_open_ = true; }

 private:
  std::atomic<bool>* is_open_ = new std::atomic<bool>(false);
};
