// Written by tools/generate.py from the Python catalog. Do not edit.
// clang-format off
#pragma once

#include "../detail/catalog/library.hpp"

#pragma GCC visibility push(hidden)
namespace enforce::detail {

inline constexpr Status kRocsparseStatuses[] = {
  {1, "rocsparse_status_invalid_handle", Kind::invalid_call, Recovery::fix_call,
   "The handle is null, destroyed or was never made.",
   "From rocsparse_create_handle it also means that there is no GPU: run enforce doctor."},
  {2, "rocsparse_status_not_implemented", Kind::unsupported, Recovery::fix_call,
   "The library has no routine for this combination of arguments.",
   ""},
  {3, "rocsparse_status_invalid_pointer", Kind::invalid_call, Recovery::fix_call,
   "A pointer that the routine needs is null.",
   ""},
  {4, "rocsparse_status_invalid_size", Kind::invalid_call, Recovery::fix_call,
   "A dimension or a count of non-zeros is not acceptable.",
   ""},
  {5, "rocsparse_status_memory_error", Kind::out_of_memory, Recovery::free_memory,
   "HIP out of memory. The library could not allocate, copy or free its workspace.",
   "Another process may hold the card: look at amd-smi or rocm-smi."},
  {6, "rocsparse_status_internal_error", Kind::internal, Recovery::fix_setup,
   "An operation inside the library failed.",
   ""},
  {7, "rocsparse_status_invalid_value", Kind::invalid_call, Recovery::fix_call,
   "An option or scalar argument is not acceptable.",
   ""},
  {8, "rocsparse_status_arch_mismatch", Kind::arch_mismatch, Recovery::fix_setup,
   "This GPU lacks a feature that the routine needs.",
   ""},
  {9, "rocsparse_status_zero_pivot", Kind::invalid_call, Recovery::fix_call,
   "The matrix has a zero on its diagonal, or lacks an entry there.",
   "From a zero_pivot query this is the answer, and the position says where: allow this status."},
  {10, "rocsparse_status_not_initialized", Kind::not_initialized, Recovery::fix_call,
   "A descriptor was never set up.",
   ""},
  {11, "rocsparse_status_type_mismatch", Kind::invalid_call, Recovery::fix_call,
   "The operands' index types differ.",
   ""},
  {12, "rocsparse_status_requires_sorted_storage", Kind::invalid_call, Recovery::fix_call,
   "The routine needs the matrix's indices in order.",
   ""},
  {13, "rocsparse_status_thrown_exception", Kind::internal, Recovery::fix_setup,
   "An exception was thrown inside the library.",
   ""},
};

struct Rocsparse {
  static constexpr Library kLibrary{"rocsparse", kRocsparseStatuses, 13};
  static constexpr int kSuccesses = 2;
  static constexpr bool succeeded(int code) { return code == 0 || code == 14; }
};

// A porting layer may define this name as another library's.
#ifndef rocsparse_status_success
template <class T> Rocsparse library_tag(const T*, decltype(T::rocsparse_status_success)*);
#endif

}  // namespace enforce::detail
#pragma GCC visibility pop
