// Written by tools/generate.py from the Python catalog. Do not edit.
// clang-format off
#pragma once

#include "../detail/catalog/library.hpp"

#pragma GCC visibility push(hidden)
namespace enforce::detail {

inline constexpr Status kHipfftStatuses[] = {
  {1, "HIPFFT_INVALID_PLAN", Kind::invalid_call, Recovery::fix_call,
   "The handle names no live plan.",
   ""},
  {2, "HIPFFT_ALLOC_FAILED", Kind::out_of_memory, Recovery::free_memory,
   "HIP out of memory. The plan or its work area could not be allocated.",
   "Cached plans hold memory too: clear the framework's plan cache."},
  {3, "HIPFFT_INVALID_TYPE", Kind::invalid_call, Recovery::fix_call,
   "The transform's type is unknown, or is not the plan's.",
   ""},
  {4, "HIPFFT_INVALID_VALUE", Kind::invalid_call, Recovery::fix_call,
   "A pointer or other argument is not acceptable.",
   ""},
  {5, "HIPFFT_INTERNAL_ERROR", Kind::internal, Recovery::fix_setup,
   "An operation inside the library failed.",
   "Usually the GPU is nearly full or absent, or the toolkit is older than the card."},
  {6, "HIPFFT_EXEC_FAILED", Kind::internal, Recovery::fix_setup,
   "The transform's kernels could not run.",
   "An earlier kernel may have faulted: set ENFORCE_SYNC=1 to find it."},
  {7, "HIPFFT_SETUP_FAILED", Kind::not_initialized, Recovery::fix_setup,
   "The library could not start.",
   ""},
  {8, "HIPFFT_INVALID_SIZE", Kind::invalid_call, Recovery::fix_call,
   "The library cannot plan a transform of these dimensions.",
   "Look for a length or batch of zero."},
  {9, "HIPFFT_UNALIGNED_DATA", Kind::invalid_call, Recovery::fix_call,
   "The data does not start on the boundary that the transform needs.",
   ""},
  {10, "HIPFFT_INCOMPLETE_PARAMETER_LIST", Kind::invalid_call, Recovery::fix_call,
   "The call lacks arguments that this plan needs.",
   ""},
  {11, "HIPFFT_INVALID_DEVICE", Kind::no_device, Recovery::fix_call,
   "The plan was run on another GPU than it was made for, or names one that is not there.",
   ""},
  {12, "HIPFFT_PARSE_ERROR", Kind::internal, Recovery::fix_setup,
   "The library could not read its own plan database.",
   ""},
  {13, "HIPFFT_NO_WORKSPACE", Kind::invalid_call, Recovery::fix_call,
   "The plan was run before it was given a work area.",
   ""},
  {14, "HIPFFT_NOT_IMPLEMENTED", Kind::unsupported, Recovery::fix_call,
   "The library has no implementation for these parameters.",
   ""},
  {16, "HIPFFT_NOT_SUPPORTED", Kind::unsupported, Recovery::fix_call,
   "This plan cannot do what was asked with these parameters.",
   ""},
};

struct Hipfft {
  static constexpr Library kLibrary{"hipfft", kHipfftStatuses, 15};
  static constexpr int kSuccesses = 1;
  static constexpr bool succeeded(int code) { return code == 0; }
};

// A porting layer may define this name as another library's.
#ifndef HIPFFT_SUCCESS
template <class T> Hipfft library_tag(const T*, decltype(T::HIPFFT_SUCCESS)*);
#endif

}  // namespace enforce::detail
#pragma GCC visibility pop
