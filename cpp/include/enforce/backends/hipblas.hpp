// Written by tools/generate.py from the Python catalog. Do not edit.
// clang-format off
#pragma once

#include "../detail/catalog/library.hpp"

#pragma GCC visibility push(hidden)
namespace enforce::detail {

inline constexpr Status kHipblasStatuses[] = {
  {1, "HIPBLAS_STATUS_NOT_INITIALIZED", Kind::not_initialized, Recovery::fix_setup,
   "The library could not start, or was given no live handle.",
   "Seldom a missing call: the GPU is usually full or absent when the handle is made, or an earlier kernel has faulted."},
  {2, "HIPBLAS_STATUS_ALLOC_FAILED", Kind::out_of_memory, Recovery::free_memory,
   "HIP out of memory. The library could not allocate what it needs.",
   "If memory is not short, an earlier kernel may have faulted, as on an embedding index out of range."},
  {3, "HIPBLAS_STATUS_INVALID_VALUE", Kind::invalid_call, Recovery::fix_call,
   "A size, stride or other argument is not acceptable.",
   "Check the leading dimensions, and sizes beyond 32 bits. Libraries from different toolkit releases also cause this."},
  {4, "HIPBLAS_STATUS_MAPPING_ERROR", Kind::internal, Recovery::fix_setup,
   "The library could not reach GPU memory.",
   "An earlier kernel may have faulted: set ENFORCE_SYNC=1 to find it."},
  {5, "HIPBLAS_STATUS_EXECUTION_FAILED", Kind::internal, Recovery::fix_setup,
   "One of the library's kernels could not run.",
   "Look for an earlier kernel fault, and for a toolkit older than the card."},
  {6, "HIPBLAS_STATUS_INTERNAL_ERROR", Kind::internal, Recovery::fix_setup,
   "An operation inside the library failed, often a copy.",
   "Check that the buffers are still allocated, and that no earlier kernel has faulted."},
  {7, "HIPBLAS_STATUS_NOT_SUPPORTED", Kind::unsupported, Recovery::fix_call,
   "The library has no routine for these types and options on this GPU.",
   "If PyTorch chose hipBLASLt on a card that it does not serve, set TORCH_BLAS_PREFER_HIPBLASLT=0."},
  {8, "HIPBLAS_STATUS_ARCH_MISMATCH", Kind::arch_mismatch, Recovery::fix_setup,
   "This GPU lacks a feature that the routine needs.",
   ""},
  {9, "HIPBLAS_STATUS_HANDLE_IS_NULLPTR", Kind::invalid_call, Recovery::fix_call,
   "The call was given a null handle.",
   ""},
  {10, "HIPBLAS_STATUS_INVALID_ENUM", Kind::invalid_call, Recovery::fix_call,
   "An option has a value that its enum does not define.",
   ""},
  {11, "HIPBLAS_STATUS_UNKNOWN", Kind::internal, Recovery::fix_setup,
   "The library beneath returned a status that has no equivalent here.",
   ""},
};

struct Hipblas {
  static constexpr Library kLibrary{"hipblas", kHipblasStatuses, 11};
  static constexpr int kSuccesses = 1;
  static constexpr bool succeeded(int code) { return code == 0; }
};

// A porting layer may define this name as another library's.
#ifndef HIPBLAS_STATUS_SUCCESS
template <class T> Hipblas library_tag(const T*, decltype(T::HIPBLAS_STATUS_SUCCESS)*);
#endif

}  // namespace enforce::detail
#pragma GCC visibility pop
