// Written by tools/generate.py from the Python catalog. Do not edit.
// clang-format off
#pragma once

#include "../detail/catalog/library.hpp"

#pragma GCC visibility push(hidden)
namespace enforce::detail {

inline constexpr Status kCudssStatuses[] = {
  {1, "CUDSS_STATUS_NOT_INITIALIZED", Kind::not_initialized, Recovery::fix_call,
   "A handle or other object was never set up.",
   ""},
  {2, "CUDSS_STATUS_ALLOC_FAILED", Kind::out_of_memory, Recovery::free_memory,
   "CUDA out of memory. The library could not allocate what it needs.",
   "The factors can be far larger than the matrix. Hybrid memory mode keeps them on the host."},
  {3, "CUDSS_STATUS_INVALID_VALUE", Kind::invalid_call, Recovery::fix_call,
   "A size, pointer or other argument is not acceptable.",
   "CUDSS_LOG_LEVEL=1 prints which."},
  {4, "CUDSS_STATUS_NOT_SUPPORTED", Kind::unsupported, Recovery::fix_call,
   "The library cannot do this with these types and settings.",
   ""},
  {5, "CUDSS_STATUS_EXECUTION_FAILED", Kind::internal, Recovery::fix_setup,
   "The library's work on the GPU could not run.",
   "Look for an earlier kernel fault. It also comes when there is no GPU: run enforce doctor."},
  {6, "CUDSS_STATUS_INTERNAL_ERROR", Kind::internal, Recovery::fix_setup,
   "An operation inside the library failed.",
   ""},
  {7, "CUDSS_STATUS_IR_FAILED", Kind::invalid_call, Recovery::fix_call,
   "Iterative refinement of the solution failed.",
   "Allow more steps or a looser tolerance, and check how well the matrix is conditioned."},
};

struct Cudss {
  static constexpr Library kLibrary{"cudss", kCudssStatuses, 7};
  static constexpr int kSuccesses = 1;
  static constexpr bool succeeded(int code) { return code == 0; }
};

// A porting layer may define this name as another library's.
#ifndef CUDSS_STATUS_SUCCESS
template <class T> Cudss library_tag(const T*, decltype(T::CUDSS_STATUS_SUCCESS)*);
#endif

}  // namespace enforce::detail
#pragma GCC visibility pop
