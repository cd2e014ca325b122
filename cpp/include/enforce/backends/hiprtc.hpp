// Written by tools/generate.py from the Python catalog. Do not edit.
// clang-format off
#pragma once

#include "../detail/catalog/library.hpp"

#pragma GCC visibility push(hidden)
namespace enforce::detail {

inline constexpr Status kHiprtcStatuses[] = {
  {1, "HIPRTC_ERROR_OUT_OF_MEMORY", Kind::out_of_memory, Recovery::free_memory,
   "HIP out of memory. The compiler ran out of host memory.",
   ""},
  {2, "HIPRTC_ERROR_PROGRAM_CREATION_FAILURE", Kind::internal, Recovery::fix_setup,
   "The compiler could not set up a program object.",
   ""},
  {3, "HIPRTC_ERROR_INVALID_INPUT", Kind::invalid_call, Recovery::fix_call,
   "An argument, such as the source or an output pointer, is missing or wrong.",
   ""},
  {4, "HIPRTC_ERROR_INVALID_PROGRAM", Kind::invalid_call, Recovery::fix_call,
   "The program handle is null or was destroyed.",
   ""},
  {5, "HIPRTC_ERROR_INVALID_OPTION", Kind::compilation, Recovery::fix_call,
   "The compiler does not accept one of the options.",
   "The program log names it. Often this compiler is older than the architecture asked for."},
  {6, "HIPRTC_ERROR_COMPILATION", Kind::compilation, Recovery::fix_call,
   "The source has errors.",
   "Read the program log, which hiprtcGetProgramLog gives."},
  {7, "HIPRTC_ERROR_BUILTIN_OPERATION_FAILURE", Kind::compilation, Recovery::fix_setup,
   "The compiler could not use its built-in headers and functions.",
   "Check that ROCm's device libraries and comgr are installed."},
  {8, "HIPRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION", Kind::invalid_call, Recovery::fix_call,
   "Name expressions can be added only before compiling.",
   ""},
  {9, "HIPRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION", Kind::invalid_call, Recovery::fix_call,
   "Lowered names exist only after compiling.",
   ""},
  {10, "HIPRTC_ERROR_NAME_EXPRESSION_NOT_VALID", Kind::invalid_call, Recovery::fix_call,
   "This name expression was not added before compiling.",
   ""},
  {11, "HIPRTC_ERROR_INTERNAL_ERROR", Kind::internal, Recovery::fix_setup,
   "The compiler itself failed.",
   ""},
  {100, "HIPRTC_ERROR_LINKING", Kind::compilation, Recovery::fix_call,
   "The compiled pieces could not be linked.",
   ""},
};

struct Hiprtc {
  static constexpr Library kLibrary{"hiprtc", kHiprtcStatuses, 12};
  static constexpr int kSuccesses = 1;
  static constexpr bool succeeded(int code) { return code == 0; }
};

// A porting layer may define this name as another library's.
#ifndef HIPRTC_SUCCESS
template <class T> Hiprtc library_tag(const T*, decltype(T::HIPRTC_SUCCESS)*);
#endif

}  // namespace enforce::detail
#pragma GCC visibility pop
