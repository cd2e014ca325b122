// For NVRTC and hipRTC.
#include <enforce/device.hpp>

extern "C" __global__ void gather(const float* table, int size, int index, float* out) {
  ENFORCE(size > 0, "size ", size);
  ENFORCE_NOT_NULL(table);
  ENFORCE_LT(index, size, enforce::Kind::out_of_range, "scale ", 0.5F);
  ENFORCE_DEREF(out) = table[index];
}
