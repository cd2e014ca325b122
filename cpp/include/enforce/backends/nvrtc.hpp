// Written by tools/generate.py from the Python catalog. Do not edit.
// clang-format off
#pragma once

#include "../detail/catalog/library.hpp"

#pragma GCC visibility push(hidden)
namespace enforce::detail {

inline constexpr Status kNvrtcStatuses[] = {
  {1, "NVRTC_ERROR_OUT_OF_MEMORY", Kind::out_of_memory, Recovery::free_memory,
   "CUDA out of memory. The compiler ran out of host memory.",
   ""},
  {2, "NVRTC_ERROR_PROGRAM_CREATION_FAILURE", Kind::internal, Recovery::fix_setup,
   "The compiler could not set up a program object.",
   ""},
  {3, "NVRTC_ERROR_INVALID_INPUT", Kind::invalid_call, Recovery::fix_call,
   "An argument, such as the source or an output pointer, is missing or wrong.",
   ""},
  {4, "NVRTC_ERROR_INVALID_PROGRAM", Kind::invalid_call, Recovery::fix_call,
   "The program handle is null or was destroyed.",
   ""},
  {5, "NVRTC_ERROR_INVALID_OPTION", Kind::compilation, Recovery::fix_call,
   "The compiler does not accept one of the options.",
   "The program log names it. Often this compiler is older than the architecture asked for."},
  {6, "NVRTC_ERROR_COMPILATION", Kind::compilation, Recovery::fix_call,
   "The source has errors.",
   "Read the program log, which nvrtcGetProgramLog gives."},
  {7, "NVRTC_ERROR_BUILTIN_OPERATION_FAILURE", Kind::compilation, Recovery::fix_setup,
   "The compiler could not use its built-in headers and functions.",
   "Its builtins library must be installed beside it, at the same version."},
  {8, "NVRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION", Kind::invalid_call, Recovery::fix_call,
   "Name expressions can be added only before compiling.",
   ""},
  {9, "NVRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION", Kind::invalid_call, Recovery::fix_call,
   "Lowered names exist only after compiling.",
   ""},
  {10, "NVRTC_ERROR_NAME_EXPRESSION_NOT_VALID", Kind::invalid_call, Recovery::fix_call,
   "This name expression was not added before compiling.",
   ""},
  {11, "NVRTC_ERROR_INTERNAL_ERROR", Kind::internal, Recovery::fix_setup,
   "The compiler itself failed.",
   ""},
  {12, "NVRTC_ERROR_TIME_FILE_WRITE_FAILED", Kind::compilation, Recovery::fix_setup,
   "The file for the compiler's timings could not be written.",
   ""},
  {13, "NVRTC_ERROR_NO_PCH_CREATE_ATTEMPTED", Kind::invalid_call, Recovery::fix_call,
   "The last compile did not try to make a precompiled header.",
   ""},
  {14, "NVRTC_ERROR_PCH_CREATE_HEAP_EXHAUSTED", Kind::compilation, Recovery::fix_call,
   "The precompiled header did not fit in its heap.",
   "Pass the size from nvrtcGetPCHHeapSizeRequired to nvrtcSetPCHHeapSize, and compile again."},
  {15, "NVRTC_ERROR_PCH_CREATE", Kind::compilation, Recovery::fix_call,
   "Something prevented the precompiled header from being written.",
   ""},
  {16, "NVRTC_ERROR_CANCELLED", Kind::compilation, Recovery::fix_call,
   "The program's own callback stopped the compile.",
   ""},
  {17, "NVRTC_ERROR_TIME_TRACE_FILE_WRITE_FAILED", Kind::compilation, Recovery::fix_setup,
   "The file for the compiler's time trace could not be written.",
   ""},
  {18, "NVRTC_ERROR_BUSY", Kind::busy, Recovery::retry,
   "Another process is installing the bundled headers and holds their lock.",
   ""},
};

struct Nvrtc {
  static constexpr Library kLibrary{"nvrtc", kNvrtcStatuses, 18};
  static constexpr int kSuccesses = 1;
  static constexpr bool succeeded(int code) { return code == 0; }
};

// A porting layer may define this name as another library's.
#ifndef NVRTC_SUCCESS
template <class T> Nvrtc library_tag(const T*, decltype(T::NVRTC_SUCCESS)*);
#endif

}  // namespace enforce::detail
#pragma GCC visibility pop
