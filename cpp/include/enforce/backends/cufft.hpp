// Written by tools/generate.py from the Python catalog. Do not edit.
// clang-format off
#pragma once

#include "../detail/catalog/library.hpp"

#pragma GCC visibility push(hidden)
namespace enforce::detail {

inline constexpr Status kCufftStatuses[] = {
  {1, "CUFFT_INVALID_PLAN", Kind::invalid_call, Recovery::fix_call,
   "The handle names no live plan.",
   ""},
  {2, "CUFFT_ALLOC_FAILED", Kind::out_of_memory, Recovery::free_memory,
   "CUDA out of memory. The plan or its work area could not be allocated.",
   "Cached plans hold memory too: clear the framework's plan cache."},
  {3, "CUFFT_INVALID_TYPE", Kind::invalid_call, Recovery::fix_call,
   "The transform's type is unknown, or is not the plan's.",
   ""},
  {4, "CUFFT_INVALID_VALUE", Kind::invalid_call, Recovery::fix_call,
   "A pointer or other argument is not acceptable.",
   ""},
  {5, "CUFFT_INTERNAL_ERROR", Kind::internal, Recovery::fix_setup,
   "An operation inside the library failed.",
   "Usually the GPU is nearly full or absent, or the toolkit is older than the card."},
  {6, "CUFFT_EXEC_FAILED", Kind::internal, Recovery::fix_setup,
   "The transform's kernels could not run.",
   "An earlier kernel may have faulted: set ENFORCE_SYNC=1 to find it."},
  {7, "CUFFT_SETUP_FAILED", Kind::not_initialized, Recovery::fix_setup,
   "The library could not start.",
   ""},
  {8, "CUFFT_INVALID_SIZE", Kind::invalid_call, Recovery::fix_call,
   "The library cannot plan a transform of these dimensions.",
   "Look for a length or batch of zero."},
  {9, "CUFFT_UNALIGNED_DATA", Kind::invalid_call, Recovery::fix_call,
   "The data does not start on the boundary that the transform needs.",
   ""},
  {10, "CUFFT_INCOMPLETE_PARAMETER_LIST", Kind::invalid_call, Recovery::fix_call,
   "The call lacks arguments that this plan needs.",
   ""},
  {11, "CUFFT_INVALID_DEVICE", Kind::no_device, Recovery::fix_call,
   "The plan was run on another GPU than it was made for, or names one that is not there.",
   ""},
  {12, "CUFFT_PARSE_ERROR", Kind::internal, Recovery::fix_setup,
   "The library could not read its own plan database.",
   ""},
  {13, "CUFFT_NO_WORKSPACE", Kind::invalid_call, Recovery::fix_call,
   "The plan was run before it was given a work area.",
   ""},
  {14, "CUFFT_NOT_IMPLEMENTED", Kind::unsupported, Recovery::fix_call,
   "The library has no implementation for these parameters.",
   ""},
  {15, "CUFFT_LICENSE_ERROR", Kind::unsupported, Recovery::fix_setup,
   "The licence that this feature needs could not be confirmed.",
   ""},
  {16, "CUFFT_NOT_SUPPORTED", Kind::unsupported, Recovery::fix_call,
   "This plan cannot do what was asked with these parameters.",
   ""},
  {17, "CUFFT_MISSING_DEPENDENCY", Kind::driver, Recovery::fix_setup,
   "A library that is needed at run time is missing or of the wrong version.",
   ""},
  {18, "CUFFT_NVRTC_FAILURE", Kind::compilation, Recovery::fix_setup,
   "NVRTC failed while the plan was being made.",
   ""},
  {19, "CUFFT_NVJITLINK_FAILURE", Kind::compilation, Recovery::fix_setup,
   "nvJitLink failed while the plan was being made.",
   ""},
  {20, "CUFFT_NVSHMEM_FAILURE", Kind::communication, Recovery::new_communicator,
   "NVSHMEM failed beneath a transform over many processes.",
   ""},
};

struct Cufft {
  static constexpr Library kLibrary{"cufft", kCufftStatuses, 20};
  static constexpr int kSuccesses = 1;
  static constexpr bool succeeded(int code) { return code == 0; }
};

// A porting layer may define this name as another library's.
#ifndef CUFFT_SUCCESS
template <class T> Cufft library_tag(const T*, decltype(T::CUFFT_SUCCESS)*);
#endif

}  // namespace enforce::detail
#pragma GCC visibility pop
