// Written by tools/generate.py from the Python catalog. Do not edit.
// clang-format off
#pragma once

#include "../detail/catalog/library.hpp"

#pragma GCC visibility push(hidden)
namespace enforce::detail {

inline constexpr Status kRocblasStatuses[] = {
  {1, "rocblas_status_invalid_handle", Kind::invalid_call, Recovery::fix_call,
   "The handle is null, destroyed or was never made.",
   ""},
  {2, "rocblas_status_not_implemented", Kind::unsupported, Recovery::fix_call,
   "The library has no routine for this combination of arguments.",
   ""},
  {3, "rocblas_status_invalid_pointer", Kind::invalid_call, Recovery::fix_call,
   "A pointer that the routine needs is null.",
   ""},
  {4, "rocblas_status_invalid_size", Kind::invalid_call, Recovery::fix_call,
   "A dimension, stride or batch count is not acceptable.",
   "Check that each leading dimension is at least the number of rows."},
  {5, "rocblas_status_memory_error", Kind::out_of_memory, Recovery::free_memory,
   "HIP out of memory. The library could not allocate, copy or free its workspace.",
   "Another process may hold the card: look at amd-smi or rocm-smi."},
  {6, "rocblas_status_internal_error", Kind::internal, Recovery::fix_setup,
   "An operation inside the library failed.",
   "If the log names a missing TensileLibrary file, this build has no kernels for the card's gfx target."},
  {8, "rocblas_status_size_query_mismatch", Kind::invalid_call, Recovery::fix_call,
   "The starts and stops of a workspace size query do not pair up.",
   ""},
  {11, "rocblas_status_invalid_value", Kind::invalid_call, Recovery::fix_call,
   "An option or scalar argument is not acceptable.",
   ""},
  {13, "rocblas_status_check_numerics_fail", Kind::invalid_call, Recovery::fix_call,
   "Numeric checking found a NaN, an infinity or a denormal in the data.",
   ""},
  {14, "rocblas_status_excluded_from_build", Kind::unsupported, Recovery::fix_setup,
   "This build of the library was made without the routine.",
   ""},
  {15, "rocblas_status_arch_mismatch", Kind::arch_mismatch, Recovery::fix_setup,
   "This GPU lacks a feature that the routine needs.",
   ""},
};

struct Rocblas {
  static constexpr Library kLibrary{"rocblas", kRocblasStatuses, 11};
  static constexpr int kSuccesses = 5;
  static constexpr bool succeeded(int code) { return code == 0 || code == 7 || code == 9 || code == 10 || code == 12; }
};

// A porting layer may define this name as another library's.
#ifndef rocblas_status_success
template <class T> Rocblas library_tag(const T*, decltype(T::rocblas_status_success)*);
#endif

}  // namespace enforce::detail
#pragma GCC visibility pop
