// Written by tools/generate.py from the Python catalog. Do not edit.
// clang-format off
#pragma once

#include "../detail/catalog/library.hpp"

#pragma GCC visibility push(hidden)
namespace enforce::detail {

inline constexpr Status kMiopenStatuses[] = {
  {1, "miopenStatusNotInitialized", Kind::not_initialized, Recovery::fix_call,
   "A handle or descriptor has not been set up.",
   ""},
  {2, "miopenStatusInvalidValue", Kind::invalid_call, Recovery::fix_call,
   "A value is outside what this call accepts.",
   ""},
  {3, "miopenStatusBadParm", Kind::invalid_call, Recovery::fix_call,
   "An argument or descriptor is not acceptable.",
   "Check that shapes, strides and data types agree. MIOPEN_ENABLE_LOGGING=1 logs the arguments."},
  {4, "miopenStatusAllocFailed", Kind::out_of_memory, Recovery::free_memory,
   "HIP out of memory. The library could not allocate what it needs.",
   "Another process may hold the card: look at amd-smi or rocm-smi."},
  {5, "miopenStatusInternalError", Kind::internal, Recovery::fix_setup,
   "An operation inside the library failed.",
   "Read the MIOpen lines before this. Often its database is unwritable or on network storage: point MIOPEN_USER_DB_PATH and MIOPEN_CUSTOM_CACHE_DIR at a local disk."},
  {6, "miopenStatusNotImplemented", Kind::unsupported, Recovery::fix_call,
   "The library has no implementation of this case.",
   ""},
  {7, "miopenStatusUnknownError", Kind::internal, Recovery::fix_setup,
   "The library failed and gave no reason.",
   "Read the MIOpen lines before this. Often a kernel did not compile, as when the C++ standard headers are missing."},
  {8, "miopenStatusUnsupportedOp", Kind::unsupported, Recovery::fix_call,
   "This operation cannot be part of the fusion.",
   ""},
  {10, "miopenStatusVersionMismatch", Kind::invalid_call, Recovery::fix_call,
   "The binary data given was written by another version.",
   ""},
};

struct Miopen {
  static constexpr Library kLibrary{"miopen", kMiopenStatuses, 9};
  static constexpr int kSuccesses = 2;
  static constexpr bool succeeded(int code) { return code == 0 || code == 9; }
};

// A porting layer may define this name as another library's.
#ifndef miopenStatusSuccess
template <class T> Miopen library_tag(const T*, decltype(T::miopenStatusSuccess)*);
#endif

}  // namespace enforce::detail
#pragma GCC visibility pop
