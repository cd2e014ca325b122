// Written by tools/generate.py from the Python catalog. Do not edit.
// clang-format off
#pragma once

#include "../detail/catalog/library.hpp"

#pragma GCC visibility push(hidden)
namespace enforce::detail {

inline constexpr Status kCutensorStatuses[] = {
  {1, "CUTENSOR_STATUS_NOT_INITIALIZED", Kind::not_initialized, Recovery::fix_call,
   "A handle, descriptor or plan was never set up.",
   ""},
  {3, "CUTENSOR_STATUS_ALLOC_FAILED", Kind::out_of_memory, Recovery::free_memory,
   "CUDA out of memory. The library could not allocate what it needs.",
   "If memory is not short, an earlier kernel may have faulted, as on an embedding index out of range."},
  {7, "CUTENSOR_STATUS_INVALID_VALUE", Kind::invalid_call, Recovery::fix_call,
   "An extent, stride, mode or other argument is not acceptable.",
   "CUTENSOR_LOG_LEVEL=1 prints which."},
  {8, "CUTENSOR_STATUS_ARCH_MISMATCH", Kind::arch_mismatch, Recovery::fix_setup,
   "The library does not support this GPU, or the GPU is not ready.",
   ""},
  {11, "CUTENSOR_STATUS_MAPPING_ERROR", Kind::internal, Recovery::fix_setup,
   "The library could not reach GPU memory.",
   "An earlier kernel may have faulted: set ENFORCE_SYNC=1 to find it."},
  {13, "CUTENSOR_STATUS_EXECUTION_FAILED", Kind::internal, Recovery::fix_setup,
   "One of the library's kernels could not run.",
   "Look for an earlier kernel fault, and for a toolkit older than the card."},
  {14, "CUTENSOR_STATUS_INTERNAL_ERROR", Kind::internal, Recovery::fix_setup,
   "An operation inside the library failed.",
   ""},
  {15, "CUTENSOR_STATUS_NOT_SUPPORTED", Kind::unsupported, Recovery::fix_call,
   "The library has no kernel for these types, modes and layouts.",
   "Check the data and compute types, and the alignment. CUTENSOR_LOG_LEVEL=1 may say more."},
  {16, "CUTENSOR_STATUS_LICENSE_ERROR", Kind::unsupported, Recovery::fix_setup,
   "The licence that this feature needs could not be confirmed.",
   ""},
  {17, "CUTENSOR_STATUS_CUBLAS_ERROR", Kind::internal, Recovery::fix_setup,
   "A cuBLAS call failed inside the library.",
   ""},
  {18, "CUTENSOR_STATUS_CUDA_ERROR", Kind::internal, Recovery::fix_setup,
   "A GPU runtime call failed inside the library.",
   "Look for an earlier kernel fault. It also comes when there is no GPU: run enforce doctor."},
  {19, "CUTENSOR_STATUS_INSUFFICIENT_WORKSPACE", Kind::invalid_call, Recovery::fix_call,
   "The workspace is smaller than the plan needs.",
   "Ask the plan for CUTENSOR_PLAN_REQUIRED_WORKSPACE, and pass at least that."},
  {20, "CUTENSOR_STATUS_INSUFFICIENT_DRIVER", Kind::driver, Recovery::fix_setup,
   "The driver is too old for this library.",
   "Upgrade the driver, or install the build for its CUDA release."},
  {21, "CUTENSOR_STATUS_IO_ERROR", Kind::internal, Recovery::fix_setup,
   "A file, such as a plan cache, could not be read or written.",
   ""},
};

struct Cutensor {
  static constexpr Library kLibrary{"cutensor", kCutensorStatuses, 14};
  static constexpr int kSuccesses = 1;
  static constexpr bool succeeded(int code) { return code == 0; }
};

// A porting layer may define this name as another library's.
#ifndef CUTENSOR_STATUS_SUCCESS
template <class T> Cutensor library_tag(const T*, decltype(T::CUTENSOR_STATUS_SUCCESS)*);
#endif

}  // namespace enforce::detail
#pragma GCC visibility pop
