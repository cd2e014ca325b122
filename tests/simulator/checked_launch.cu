__global__ void gather() {}

// It is built for three cards, and each of those passes would read the headers again.
#ifndef __CUDA_ARCH__
#include <cstdio>
#include <enforce/enforce.hpp>

int main(int count, char**) {
  try {
    gather<<<1, count == 1 ? 32 : 4096>>>();
    ENFORCE_LAUNCH_SUCCESS(gather);
    ENFORCE_STREAM_SUCCESS(nullptr);
    std::puts("it ran");
  } catch (const enforce::GpuError& error) {
    std::puts(error.what());
  }
}
#endif
