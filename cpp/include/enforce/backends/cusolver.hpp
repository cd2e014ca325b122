// Written by tools/generate.py from the Python catalog. Do not edit.
// clang-format off
#pragma once

#include "../detail/catalog/libraries.hpp"
#include "../detail/report/evidence.hpp"
#include "../detail/runtime/driver_log.hpp"
#include "../detail/runtime/last_error.hpp"

ENFORCE_DETAIL_BEGIN_PRIVATE
namespace enforce::detail {

ENFORCE_DETAIL_WARM_API const Library& cusolver_library() noexcept {
  static constexpr Library kLibrary{
    "cusolver",
    "0\0" "CUSOLVER_STATUS_SUCCESS\0" "internal\0" "fix_call\0"
      "\0"
      "\0"
    "1\0" "CUSOLVER_STATUS_NOT_INITIALIZED\0" "not_initialized\0" "fix_setup\0"
      "The library could not start, or was given no live handle.\0"
      "Seldom a missing call: the GPU is usually full or absent when the handle is made, or an earlier kernel has faulted.\0"
    "2\0" "CUSOLVER_STATUS_ALLOC_FAILED\0" "out_of_memory\0" "free_memory\0"
      "CUDA out of memory. The library could not allocate what it needs.\0"
      "If memory is not short, an earlier kernel may have faulted, as on an embedding index out of range.\0"
    "3\0" "CUSOLVER_STATUS_INVALID_VALUE\0" "invalid_call\0" "fix_call\0"
      "A size, pointer or other argument is not acceptable.\0"
      "Check the leading dimensions, and that the input holds no NaN.\0"
    "4\0" "CUSOLVER_STATUS_ARCH_MISMATCH\0" "arch_mismatch\0" "fix_setup\0"
      "This GPU lacks a feature that the routine needs.\0"
      "\0"
    "5\0" "CUSOLVER_STATUS_MAPPING_ERROR\0" "internal\0" "fix_setup\0"
      "The library could not reach GPU memory.\0"
      "An earlier kernel may have faulted: set ENFORCE_SYNC=1 to find it.\0"
    "6\0" "CUSOLVER_STATUS_EXECUTION_FAILED\0" "internal\0" "fix_setup\0"
      "One of the library's kernels could not run.\0"
      "Look for an earlier kernel fault, and for a toolkit older than the card.\0"
    "7\0" "CUSOLVER_STATUS_INTERNAL_ERROR\0" "internal\0" "fix_setup\0"
      "An operation inside the library failed.\0"
      "When the handle is made, the GPU is usually full, or the toolkit is older than the card.\0"
    "8\0" "CUSOLVER_STATUS_MATRIX_TYPE_NOT_SUPPORTED\0" "unsupported\0" "fix_call\0"
      "The routine does not take a matrix of the type that its descriptor states.\0"
      "\0"
    "9\0" "CUSOLVER_STATUS_NOT_SUPPORTED\0" "unsupported\0" "fix_call\0"
      "The solver does not take this combination of arguments.\0"
      "\0"
    "10\0" "CUSOLVER_STATUS_ZERO_PIVOT\0" "invalid_call\0" "fix_call\0"
      "The factorisation met a pivot of zero.\0"
      "\0"
    "11\0" "CUSOLVER_STATUS_INVALID_LICENSE\0" "unsupported\0" "fix_setup\0"
      "The licence that this feature needs could not be confirmed.\0"
      "\0"
    "12\0" "CUSOLVER_STATUS_IRS_PARAMS_NOT_INITIALIZED\0" "not_initialized\0" "fix_call\0"
      "The refinement solver's settings object has not been created.\0"
      "\0"
    "13\0" "CUSOLVER_STATUS_IRS_PARAMS_INVALID\0" "invalid_call\0" "fix_call\0"
      "One of the refinement solver's settings is not acceptable.\0"
      "\0"
    "14\0" "CUSOLVER_STATUS_IRS_PARAMS_INVALID_PREC\0" "invalid_call\0" "fix_call\0"
      "The refinement solver's main or lowest precision is unset or not acceptable.\0"
      "\0"
    "15\0" "CUSOLVER_STATUS_IRS_PARAMS_INVALID_REFINE\0" "invalid_call\0" "fix_call\0"
      "The refinement method is unset or unknown.\0"
      "\0"
    "16\0" "CUSOLVER_STATUS_IRS_PARAMS_INVALID_MAXITER\0" "invalid_call\0" "fix_call\0"
      "The limit on refinement iterations is not acceptable.\0"
      "\0"
    "20\0" "CUSOLVER_STATUS_IRS_INTERNAL_ERROR\0" "internal\0" "fix_setup\0"
      "The refinement solver failed inside.\0"
      "\0"
    "21\0" "CUSOLVER_STATUS_IRS_NOT_SUPPORTED\0" "unsupported\0" "fix_call\0"
      "The refinement solver cannot run with these settings.\0"
      "\0"
    "22\0" "CUSOLVER_STATUS_IRS_OUT_OF_RANGE\0" "invalid_call\0" "fix_call\0"
      "The data does not fit the refinement solver's lower precision.\0"
      "\0"
    "23\0" "CUSOLVER_STATUS_IRS_NRHS_NOT_SUPPORTED_FOR_REFINE_GMRES\0" "unsupported\0" "fix_call\0"
      "Refinement by GMRES takes only one right-hand side.\0"
      "\0"
    "25\0" "CUSOLVER_STATUS_IRS_INFOS_NOT_INITIALIZED\0" "not_initialized\0" "fix_call\0"
      "The refinement solver's results object has not been created.\0"
      "\0"
    "26\0" "CUSOLVER_STATUS_IRS_INFOS_NOT_DESTROYED\0" "invalid_call\0" "fix_call\0"
      "The refinement solver's results object is still in use and was not destroyed.\0"
      "\0"
    "30\0" "CUSOLVER_STATUS_IRS_MATRIX_SINGULAR\0" "invalid_call\0" "fix_call\0"
      "The matrix has no inverse, so refinement cannot solve the system.\0"
      "\0"
    "31\0" "CUSOLVER_STATUS_INVALID_WORKSPACE\0" "invalid_call\0" "fix_call\0"
      "The workspace is smaller than the size query asked for.\0"
      "\0",
    /*platform=*/"CUDA",
    /*unloading_code=*/0,
    /*system_error_code=*/0,
    /*clear_last_error=*/nullptr,
    /*read_text=*/nullptr,
    /*current_device=*/current_cuda_device,
    /*gather=*/gather_cuda,
    /*is_ambiguous=*/nullptr,
    /*ask_runtime=*/nullptr,
  };
  return kLibrary;
}

}  // namespace enforce::detail
ENFORCE_DETAIL_END_PRIVATE
