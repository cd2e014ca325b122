// Written by tools/generate.py from the Python catalog. Do not edit.
// clang-format off
#pragma once

#include "../detail/catalog/library.hpp"

#pragma GCC visibility push(hidden)
namespace enforce::detail {

inline constexpr Status kNvjpegStatuses[] = {
  {1, "NVJPEG_STATUS_NOT_INITIALIZED", Kind::not_initialized, Recovery::fix_call,
   "The handle or state was never set up.",
   ""},
  {2, "NVJPEG_STATUS_INVALID_PARAMETER", Kind::invalid_call, Recovery::fix_call,
   "An argument is not acceptable, such as a null pointer.",
   ""},
  {3, "NVJPEG_STATUS_BAD_JPEG", Kind::invalid_call, Recovery::fix_call,
   "The data cannot be read as a JPEG.",
   "Look at the file: it may be damaged, or another format under a .jpg name."},
  {4, "NVJPEG_STATUS_JPEG_NOT_SUPPORTED", Kind::unsupported, Recovery::fix_call,
   "The decoder cannot handle this sort of JPEG.",
   "Try another of the library's backends, or decode it on the CPU."},
  {5, "NVJPEG_STATUS_ALLOCATOR_FAILURE", Kind::out_of_memory, Recovery::free_memory,
   "CUDA out of memory. An allocator of device or pinned memory failed.",
   ""},
  {6, "NVJPEG_STATUS_EXECUTION_FAILED", Kind::internal, Recovery::fix_setup,
   "The library's work on the GPU could not run.",
   "Look for an earlier kernel fault. It also comes when there is no GPU: run enforce doctor."},
  {7, "NVJPEG_STATUS_ARCH_MISMATCH", Kind::arch_mismatch, Recovery::fix_setup,
   "This GPU lacks a feature that the routine needs.",
   ""},
  {8, "NVJPEG_STATUS_INTERNAL_ERROR", Kind::internal, Recovery::fix_setup,
   "An operation inside the library failed.",
   ""},
  {9, "NVJPEG_STATUS_IMPLEMENTATION_NOT_SUPPORTED", Kind::unsupported, Recovery::fix_call,
   "The chosen backend cannot do this.",
   ""},
  {10, "NVJPEG_STATUS_INCOMPLETE_BITSTREAM", Kind::invalid_call, Recovery::fix_call,
   "The data ends before the image does.",
   "Check that the whole file was read, and written."},
};

struct Nvjpeg {
  static constexpr Library kLibrary{"nvjpeg", kNvjpegStatuses, 10};
  static constexpr int kSuccesses = 1;
  static constexpr bool succeeded(int code) { return code == 0; }
};

// A porting layer may define this name as another library's.
#ifndef NVJPEG_STATUS_SUCCESS
template <class T> Nvjpeg library_tag(const T*, decltype(T::NVJPEG_STATUS_SUCCESS)*);
#endif

}  // namespace enforce::detail
#pragma GCC visibility pop
