// Written by tools/generate.py from the Python catalog. Do not edit.
// clang-format off
#pragma once

#include "../detail/catalog/library.hpp"

#pragma GCC visibility push(hidden)
namespace enforce::detail {

inline constexpr Status kNvjitlinkStatuses[] = {
  {1, "NVJITLINK_ERROR_UNRECOGNIZED_OPTION", Kind::compilation, Recovery::fix_call,
   "The linker does not know one of the options.",
   "Read the log, which nvJitLinkGetErrorLog gives."},
  {2, "NVJITLINK_ERROR_MISSING_ARCH", Kind::invalid_call, Recovery::fix_call,
   "No option names the architecture.",
   "Pass one such as -arch=sm_90."},
  {3, "NVJITLINK_ERROR_INVALID_INPUT", Kind::invalid_call, Recovery::fix_call,
   "The linker cannot use an input or an argument.",
   "Read the log, which nvJitLinkGetErrorLog gives."},
  {4, "NVJITLINK_ERROR_PTX_COMPILE", Kind::compilation, Recovery::fix_call,
   "The PTX could not be compiled.",
   "Read the log, which nvJitLinkGetErrorLog gives. PTX from a toolkit newer than the linker also causes this."},
  {5, "NVJITLINK_ERROR_NVVM_COMPILE", Kind::compilation, Recovery::fix_call,
   "The LTO IR could not be compiled.",
   "Read the log, which nvJitLinkGetErrorLog gives."},
  {6, "NVJITLINK_ERROR_INTERNAL", Kind::internal, Recovery::fix_setup,
   "The link failed, and the status does not say why.",
   "Read the log, which nvJitLinkGetErrorLog gives. Look for an undefined symbol."},
  {7, "NVJITLINK_ERROR_THREADPOOL", Kind::internal, Recovery::fix_setup,
   "The linker's threads could not be started or run.",
   ""},
  {8, "NVJITLINK_ERROR_UNRECOGNIZED_INPUT", Kind::invalid_call, Recovery::fix_call,
   "The input is in no format that the linker knows.",
   ""},
  {9, "NVJITLINK_ERROR_FINALIZE", Kind::compilation, Recovery::fix_call,
   "The last step of making machine code failed.",
   "Read the log, which nvJitLinkGetErrorLog gives."},
  {10, "NVJITLINK_ERROR_NULL_INPUT", Kind::invalid_call, Recovery::fix_call,
   "A pointer that the call needs is null.",
   ""},
  {11, "NVJITLINK_ERROR_INCOMPATIBLE_OPTIONS", Kind::compilation, Recovery::fix_call,
   "Two of the options cannot be used together.",
   ""},
  {12, "NVJITLINK_ERROR_INCORRECT_INPUT_TYPE", Kind::invalid_call, Recovery::fix_call,
   "The input is not of the type that was stated for it.",
   ""},
  {13, "NVJITLINK_ERROR_ARCH_MISMATCH", Kind::arch_mismatch, Recovery::fix_setup,
   "An input was built for an architecture that does not suit -arch.",
   ""},
  {14, "NVJITLINK_ERROR_OUTDATED_LIBRARY", Kind::driver, Recovery::fix_setup,
   "An input comes from a toolkit newer than the linker.",
   "Install an nvJitLink that is at least as new, and check which copy the process loads."},
  {15, "NVJITLINK_ERROR_MISSING_FATBIN", Kind::invalid_call, Recovery::fix_call,
   "The object or library holds no GPU code.",
   ""},
  {16, "NVJITLINK_ERROR_UNRECOGNIZED_ARCH", Kind::compilation, Recovery::fix_call,
   "The linker does not know the value of -arch.",
   "Check its spelling, and that the linker is not older than the card."},
  {17, "NVJITLINK_ERROR_UNSUPPORTED_ARCH", Kind::arch_mismatch, Recovery::fix_setup,
   "This release of the linker cannot build for that architecture.",
   ""},
  {18, "NVJITLINK_ERROR_LTO_NOT_ENABLED", Kind::invalid_call, Recovery::fix_call,
   "This input or output needs the option -lto.",
   ""},
};

struct Nvjitlink {
  static constexpr Library kLibrary{"nvjitlink", kNvjitlinkStatuses, 18};
  static constexpr int kSuccesses = 1;
  static constexpr bool succeeded(int code) { return code == 0; }
};

// A porting layer may define this name as another library's.
#ifndef NVJITLINK_SUCCESS
template <class T> Nvjitlink library_tag(const T*, decltype(T::NVJITLINK_SUCCESS)*);
#endif

}  // namespace enforce::detail
#pragma GCC visibility pop
