// What a failed ENFORCE_SOFT does in a kernel, and how its translation unit registers.
#pragma once

#include "../runtime/soft_units.hpp"

#if ENFORCE_DETAIL_DEVICE_COMPILER

#ifdef __HIPCC__
#include <hip/hip_runtime.h>
#define ENFORCE_DETAIL_VENDORS(name) hip##name
#else
#define ENFORCE_DETAIL_VENDORS(name) cuda##name
#endif

// nvcc gives the inner namespace a name, so without this the loader would share its variables.
ENFORCE_DETAIL_BEGIN_PRIVATE
namespace enforce::detail::device {
namespace {

// Everything here is a template, so that a unit that never uses the macro has none of it.
struct ThisUnit;

template <class Unit>
struct Registration {
  static SoftUnit unit;
};

template <SoftUnit*>
struct Instantiate {};

// nvcc's host pass never sees a kernel's body, but it does declare each device variable that the
// kernel uses. So it is this variable's type that brings the registration into being.
template <class Unit>
struct RegisteredRecord : Instantiate<&Registration<Unit>::unit> {
  SoftRecord record;
};

template <class Unit>
__device__ RegisteredRecord<Unit> storage;

template <class Unit>
int copy_record(void* host, Size offset, Size size, bool to_device, void* stream) {
  const void* symbol = &storage<Unit>;
  const auto order = static_cast<ENFORCE_DETAIL_VENDORS(Stream_t)>(stream);
  return static_cast<int>(to_device ? ENFORCE_DETAIL_VENDORS(MemcpyToSymbolAsync)(
                                          symbol, static_cast<const void*>(host), size, offset,
                                          ENFORCE_DETAIL_VENDORS(MemcpyHostToDevice), order)
                                    : ENFORCE_DETAIL_VENDORS(MemcpyFromSymbolAsync)(
                                          host, symbol, size, offset,
                                          ENFORCE_DETAIL_VENDORS(MemcpyDeviceToHost), order));
}

template <class Unit>
SoftUnit Registration<Unit>::unit{ENFORCE_DETAIL_RUNTIME::kRuntime, copy_record<Unit>};

// Only to tell which of two units failed first. HIP has no clock that all its GPUs offer.
template <class Unit>
__device__ Bits now() {
  Bits time = 0;
#ifdef __CUDA_ARCH__
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
#endif
  return time;
}

template <class Unit>
__device__ ENFORCE_DETAIL_NO_INLINE void record_failure(Site site, Parts parts) {
  SoftRecord& record = storage<Unit>.record;
  if (atomicAdd(&record.failures, 1ULL) != 0) return;
  record.time = now<Unit>();
  record.block[0] = blockIdx.x;
  record.block[1] = blockIdx.y;
  record.block[2] = blockIdx.z;
  record.thread[0] = threadIdx.x;
  record.thread[1] = threadIdx.y;
  record.thread[2] = threadIdx.z;
  record.write(site, parts);
  __threadfence_system();
  atomicExch(&record.ready, 1U);
}

}  // namespace
}  // namespace enforce::detail::device
ENFORCE_DETAIL_END_PRIVATE

#undef ENFORCE_DETAIL_VENDORS

#endif
