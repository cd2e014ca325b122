// Written by tools/generate.py from the Python catalog. Do not edit.
// clang-format off
#pragma once

#include "../detail/catalog/library.hpp"

#pragma GCC visibility push(hidden)
namespace enforce::detail {

inline constexpr Status kCusolverStatuses[] = {
  {1, "CUSOLVER_STATUS_NOT_INITIALIZED", Kind::not_initialized, Recovery::fix_setup,
   "The library could not start, or was given no live handle.",
   "Seldom a missing call: the GPU is usually full or absent when the handle is made, or an earlier kernel has faulted."},
  {2, "CUSOLVER_STATUS_ALLOC_FAILED", Kind::out_of_memory, Recovery::free_memory,
   "CUDA out of memory. The library could not allocate what it needs.",
   "If memory is not short, an earlier kernel may have faulted, as on an embedding index out of range."},
  {3, "CUSOLVER_STATUS_INVALID_VALUE", Kind::invalid_call, Recovery::fix_call,
   "A size, pointer or other argument is not acceptable.",
   "Check the leading dimensions, and that the input holds no NaN."},
  {4, "CUSOLVER_STATUS_ARCH_MISMATCH", Kind::arch_mismatch, Recovery::fix_setup,
   "This GPU lacks a feature that the routine needs.",
   ""},
  {5, "CUSOLVER_STATUS_MAPPING_ERROR", Kind::internal, Recovery::fix_setup,
   "The library could not reach GPU memory.",
   "An earlier kernel may have faulted: set ENFORCE_SYNC=1 to find it."},
  {6, "CUSOLVER_STATUS_EXECUTION_FAILED", Kind::internal, Recovery::fix_setup,
   "One of the library's kernels could not run.",
   "Look for an earlier kernel fault, and for a toolkit older than the card."},
  {7, "CUSOLVER_STATUS_INTERNAL_ERROR", Kind::internal, Recovery::fix_setup,
   "An operation inside the library failed.",
   "When the handle is made, the GPU is usually full, or the toolkit is older than the card."},
  {8, "CUSOLVER_STATUS_MATRIX_TYPE_NOT_SUPPORTED", Kind::unsupported, Recovery::fix_call,
   "The routine does not take a matrix of the type that its descriptor states.",
   ""},
  {9, "CUSOLVER_STATUS_NOT_SUPPORTED", Kind::unsupported, Recovery::fix_call,
   "The solver does not take this combination of arguments.",
   ""},
  {10, "CUSOLVER_STATUS_ZERO_PIVOT", Kind::invalid_call, Recovery::fix_call,
   "The factorisation met a pivot of zero.",
   ""},
  {11, "CUSOLVER_STATUS_INVALID_LICENSE", Kind::unsupported, Recovery::fix_setup,
   "The licence that this feature needs could not be confirmed.",
   ""},
  {12, "CUSOLVER_STATUS_IRS_PARAMS_NOT_INITIALIZED", Kind::not_initialized, Recovery::fix_call,
   "The refinement solver's settings object has not been created.",
   ""},
  {13, "CUSOLVER_STATUS_IRS_PARAMS_INVALID", Kind::invalid_call, Recovery::fix_call,
   "One of the refinement solver's settings is not acceptable.",
   ""},
  {14, "CUSOLVER_STATUS_IRS_PARAMS_INVALID_PREC", Kind::invalid_call, Recovery::fix_call,
   "The refinement solver's main or lowest precision is unset or not acceptable.",
   ""},
  {15, "CUSOLVER_STATUS_IRS_PARAMS_INVALID_REFINE", Kind::invalid_call, Recovery::fix_call,
   "The refinement method is unset or unknown.",
   ""},
  {16, "CUSOLVER_STATUS_IRS_PARAMS_INVALID_MAXITER", Kind::invalid_call, Recovery::fix_call,
   "The limit on refinement iterations is not acceptable.",
   ""},
  {20, "CUSOLVER_STATUS_IRS_INTERNAL_ERROR", Kind::internal, Recovery::fix_setup,
   "The refinement solver failed inside.",
   ""},
  {21, "CUSOLVER_STATUS_IRS_NOT_SUPPORTED", Kind::unsupported, Recovery::fix_call,
   "The refinement solver cannot run with these settings.",
   ""},
  {22, "CUSOLVER_STATUS_IRS_OUT_OF_RANGE", Kind::invalid_call, Recovery::fix_call,
   "The data does not fit the refinement solver's lower precision.",
   ""},
  {23, "CUSOLVER_STATUS_IRS_NRHS_NOT_SUPPORTED_FOR_REFINE_GMRES", Kind::unsupported, Recovery::fix_call,
   "Refinement by GMRES takes only one right-hand side.",
   ""},
  {25, "CUSOLVER_STATUS_IRS_INFOS_NOT_INITIALIZED", Kind::not_initialized, Recovery::fix_call,
   "The refinement solver's results object has not been created.",
   ""},
  {26, "CUSOLVER_STATUS_IRS_INFOS_NOT_DESTROYED", Kind::invalid_call, Recovery::fix_call,
   "The refinement solver's results object is still in use and was not destroyed.",
   ""},
  {30, "CUSOLVER_STATUS_IRS_MATRIX_SINGULAR", Kind::invalid_call, Recovery::fix_call,
   "The matrix has no inverse, so refinement cannot solve the system.",
   ""},
  {31, "CUSOLVER_STATUS_INVALID_WORKSPACE", Kind::invalid_call, Recovery::fix_call,
   "The workspace is smaller than the size query asked for.",
   ""},
};

struct Cusolver {
  static constexpr Library kLibrary{"cusolver", kCusolverStatuses, 24};
  static constexpr int kSuccesses = 1;
  static constexpr bool succeeded(int code) { return code == 0; }
};

// A porting layer may define this name as another library's.
#ifndef CUSOLVER_STATUS_SUCCESS
template <class T> Cusolver library_tag(const T*, decltype(T::CUSOLVER_STATUS_SUCCESS)*);
#endif

}  // namespace enforce::detail
#pragma GCC visibility pop
