// Written by tools/generate.py from the Python catalog. Do not edit.
// clang-format off
#pragma once

#include "../detail/catalog/library.hpp"

#pragma GCC visibility push(hidden)
namespace enforce::detail {

inline constexpr Status kCutlassStatuses[] = {
  {1, "kErrorMisalignedOperand", Kind::invalid_call, Recovery::fix_call,
   "An operand is not aligned as this kernel needs.",
   "Pad the sizes and leading dimensions to the kernel's alignment, often 16 bytes, or choose a kernel that needs less."},
  {2, "kErrorInvalidDataType", Kind::invalid_call, Recovery::fix_call,
   "This kernel does not take the data type.",
   ""},
  {3, "kErrorInvalidLayout", Kind::invalid_call, Recovery::fix_call,
   "This kernel does not take the layout.",
   ""},
  {4, "kErrorInvalidProblem", Kind::invalid_call, Recovery::fix_call,
   "This kernel cannot handle a problem of this shape.",
   ""},
  {5, "kErrorNotSupported", Kind::unsupported, Recovery::fix_call,
   "The operation is not available on this GPU, or with these options.",
   ""},
  {6, "kErrorWorkspaceNull", Kind::invalid_call, Recovery::fix_call,
   "The kernel needs a workspace, and was given none.",
   "Allocate what get_workspace_size asks for."},
  {7, "kErrorInternal", Kind::internal, Recovery::fix_setup,
   "The kernel could not be set up or launched.",
   "Check that it was built for this GPU, and that its tile fits in the GPU's shared memory."},
  {8, "kErrorArchMismatch", Kind::arch_mismatch, Recovery::fix_setup,
   "The kernel was not built for this GPU.",
   ""},
  {9, "kErrorInsufficientDriver", Kind::driver, Recovery::fix_setup,
   "The driver is too old for this kernel.",
   ""},
  {10, "kErrorMemoryAllocation", Kind::out_of_memory, Recovery::free_memory,
   "CUDA out of memory. The kernel could not be launched for lack of it.",
   ""},
  {11, "kInvalid", Kind::internal, Recovery::fix_setup,
   "The operation gave no definite status.",
   ""},
};

struct Cutlass {
  static constexpr Library kLibrary{"cutlass", kCutlassStatuses, 11};
  static constexpr int kSuccesses = 1;
  static constexpr bool succeeded(int code) { return code == 0; }
};

// A porting layer may define this name as another library's.
#ifndef kSuccess
template <class T> Cutlass library_tag(const T*, decltype(T::kSuccess)*);
#endif

}  // namespace enforce::detail
#pragma GCC visibility pop
