// Written by tools/generate.py from the Python catalog. Do not edit.
// clang-format off
#pragma once

#include "../detail/catalog/library.hpp"

#pragma GCC visibility push(hidden)
namespace enforce::detail {

inline constexpr Status kRocrandStatuses[] = {
  {100, "ROCRAND_STATUS_VERSION_MISMATCH", Kind::driver, Recovery::fix_setup,
   "The header and the library are of different versions.",
   ""},
  {101, "ROCRAND_STATUS_NOT_CREATED", Kind::not_initialized, Recovery::fix_call,
   "The generator has not been created.",
   ""},
  {102, "ROCRAND_STATUS_ALLOCATION_FAILED", Kind::out_of_memory, Recovery::free_memory,
   "HIP out of memory. The generator's state could not be allocated.",
   "This is also what comes back when there is no GPU at all: run enforce doctor."},
  {103, "ROCRAND_STATUS_TYPE_ERROR", Kind::invalid_call, Recovery::fix_call,
   "This sort of generator cannot do what was asked.",
   ""},
  {104, "ROCRAND_STATUS_OUT_OF_RANGE", Kind::invalid_call, Recovery::fix_call,
   "An argument is beyond what the generator allows.",
   ""},
  {105, "ROCRAND_STATUS_LENGTH_NOT_MULTIPLE", Kind::invalid_call, Recovery::fix_call,
   "The count does not divide by the generator's dimensions, or by two for normal values.",
   "Round the count up. An output that is not aligned also gives this."},
  {106, "ROCRAND_STATUS_DOUBLE_PRECISION_REQUIRED", Kind::arch_mismatch, Recovery::fix_setup,
   "The generator needs double precision, which this GPU lacks.",
   ""},
  {107, "ROCRAND_STATUS_LAUNCH_FAILURE", Kind::internal, Recovery::fix_setup,
   "The generator's kernel could not run.",
   "Check that the output is device memory, and that the library has code for this GPU."},
  {108, "ROCRAND_STATUS_INTERNAL_ERROR", Kind::internal, Recovery::fix_setup,
   "An operation inside the library failed.",
   ""},
};

struct Rocrand {
  static constexpr Library kLibrary{"rocrand", kRocrandStatuses, 9};
  static constexpr int kSuccesses = 1;
  static constexpr bool succeeded(int code) { return code == 0; }
};

// A porting layer may define this name as another library's.
#ifndef ROCRAND_STATUS_SUCCESS
template <class T> Rocrand library_tag(const T*, decltype(T::ROCRAND_STATUS_SUCCESS)*);
#endif

}  // namespace enforce::detail
#pragma GCC visibility pop
