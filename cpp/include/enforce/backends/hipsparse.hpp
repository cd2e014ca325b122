// Written by tools/generate.py from the Python catalog. Do not edit.
// clang-format off
#pragma once

#include "../detail/catalog/library.hpp"

#pragma GCC visibility push(hidden)
namespace enforce::detail {

inline constexpr Status kHipsparseStatuses[] = {
  {1, "HIPSPARSE_STATUS_NOT_INITIALIZED", Kind::not_initialized, Recovery::fix_setup,
   "The library could not start, or was given no live handle.",
   "Seldom a missing call: the GPU is usually full or absent when the handle is made, or an earlier kernel has faulted."},
  {2, "HIPSPARSE_STATUS_ALLOC_FAILED", Kind::out_of_memory, Recovery::free_memory,
   "HIP out of memory. The library could not allocate what it needs.",
   "If memory is not short, an earlier kernel may have faulted, as on an embedding index out of range."},
  {3, "HIPSPARSE_STATUS_INVALID_VALUE", Kind::invalid_call, Recovery::fix_call,
   "A size, pointer or other argument is not acceptable.",
   "Check the dimensions, the index base and the number of non-zeros."},
  {4, "HIPSPARSE_STATUS_ARCH_MISMATCH", Kind::arch_mismatch, Recovery::fix_setup,
   "This GPU lacks a feature that the routine needs.",
   ""},
  {5, "HIPSPARSE_STATUS_MAPPING_ERROR", Kind::internal, Recovery::fix_setup,
   "The library could not reach GPU memory.",
   "An earlier kernel may have faulted: set ENFORCE_SYNC=1 to find it."},
  {6, "HIPSPARSE_STATUS_EXECUTION_FAILED", Kind::internal, Recovery::fix_setup,
   "One of the library's kernels could not run.",
   "Look for an earlier kernel fault, and for a toolkit older than the card."},
  {7, "HIPSPARSE_STATUS_INTERNAL_ERROR", Kind::internal, Recovery::fix_setup,
   "An operation inside the library failed, often a copy.",
   "Check that the buffers are still allocated, and that no earlier kernel has faulted."},
  {8, "HIPSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED", Kind::unsupported, Recovery::fix_call,
   "The routine does not take a matrix of the type that its descriptor states.",
   ""},
  {9, "HIPSPARSE_STATUS_ZERO_PIVOT", Kind::invalid_call, Recovery::fix_call,
   "The matrix has a zero or missing entry on its diagonal.",
   ""},
  {10, "HIPSPARSE_STATUS_NOT_SUPPORTED", Kind::unsupported, Recovery::fix_call,
   "The routine does not take this combination of formats and types.",
   ""},
  {11, "HIPSPARSE_STATUS_INSUFFICIENT_RESOURCES", Kind::unsupported, Recovery::fix_call,
   "The problem is too large for this algorithm's memory or index type.",
   "Choose an algorithm that needs less, or split the matrix."},
};

struct Hipsparse {
  static constexpr Library kLibrary{"hipsparse", kHipsparseStatuses, 11};
  static constexpr int kSuccesses = 1;
  static constexpr bool succeeded(int code) { return code == 0; }
};

// A porting layer may define this name as another library's.
#ifndef HIPSPARSE_STATUS_SUCCESS
template <class T> Hipsparse library_tag(const T*, decltype(T::HIPSPARSE_STATUS_SUCCESS)*);
#endif

}  // namespace enforce::detail
#pragma GCC visibility pop
