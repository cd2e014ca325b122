// Written by tools/generate.py from the Python catalog. Do not edit.
// clang-format off
#pragma once

#include "../detail/catalog/library.hpp"

#pragma GCC visibility push(hidden)
namespace enforce::detail {

inline constexpr Status kHiprandStatuses[] = {
  {100, "HIPRAND_STATUS_VERSION_MISMATCH", Kind::driver, Recovery::fix_setup,
   "The header and the library are of different versions.",
   ""},
  {101, "HIPRAND_STATUS_NOT_INITIALIZED", Kind::not_initialized, Recovery::fix_call,
   "The generator has not been created.",
   ""},
  {102, "HIPRAND_STATUS_ALLOCATION_FAILED", Kind::out_of_memory, Recovery::free_memory,
   "HIP out of memory. The generator's state could not be allocated.",
   "This is also what comes back when there is no GPU at all: run enforce doctor."},
  {103, "HIPRAND_STATUS_TYPE_ERROR", Kind::invalid_call, Recovery::fix_call,
   "This sort of generator cannot do what was asked.",
   ""},
  {104, "HIPRAND_STATUS_OUT_OF_RANGE", Kind::invalid_call, Recovery::fix_call,
   "An argument is beyond what the generator allows.",
   ""},
  {105, "HIPRAND_STATUS_LENGTH_NOT_MULTIPLE", Kind::invalid_call, Recovery::fix_call,
   "The count does not divide by the generator's dimensions, or by two for normal values.",
   "Round the count up."},
  {106, "HIPRAND_STATUS_DOUBLE_PRECISION_REQUIRED", Kind::arch_mismatch, Recovery::fix_setup,
   "The generator needs double precision, which this GPU lacks.",
   ""},
  {201, "HIPRAND_STATUS_LAUNCH_FAILURE", Kind::internal, Recovery::fix_setup,
   "The generator's kernel could not run.",
   "Check that the output is device memory, and that the library has code for this GPU."},
  {202, "HIPRAND_STATUS_PREEXISTING_FAILURE", Kind::internal, Recovery::fix_setup,
   "An error from earlier work was pending when the call began.",
   "Check the launches before it: set ENFORCE_SYNC=1 to find the one."},
  {203, "HIPRAND_STATUS_INITIALIZATION_FAILED", Kind::not_initialized, Recovery::fix_setup,
   "The library could not start the GPU runtime.",
   "Check that a driver and a GPU are present, with enforce doctor."},
  {204, "HIPRAND_STATUS_ARCH_MISMATCH", Kind::arch_mismatch, Recovery::fix_setup,
   "This GPU lacks a feature that the routine needs.",
   ""},
  {999, "HIPRAND_STATUS_INTERNAL_ERROR", Kind::internal, Recovery::fix_setup,
   "An operation inside the library failed.",
   ""},
  {1000, "HIPRAND_STATUS_NOT_IMPLEMENTED", Kind::unsupported, Recovery::fix_call,
   "The library beneath has no such generator or function.",
   ""},
};

struct Hiprand {
  static constexpr Library kLibrary{"hiprand", kHiprandStatuses, 13};
  static constexpr int kSuccesses = 1;
  static constexpr bool succeeded(int code) { return code == 0; }
};

// A porting layer may define this name as another library's.
#ifndef HIPRAND_STATUS_SUCCESS
template <class T> Hiprand library_tag(const T*, decltype(T::HIPRAND_STATUS_SUCCESS)*);
#endif

}  // namespace enforce::detail
#pragma GCC visibility pop
