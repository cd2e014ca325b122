// Written by tools/generate.py from the Python catalog. Do not edit.
// clang-format off
#pragma once

#include "../detail/catalog/libraries.hpp"
#include "../detail/report/evidence.hpp"
#include "../detail/runtime/driver_log.hpp"
#include "../detail/runtime/last_error.hpp"

ENFORCE_DETAIL_BEGIN_PRIVATE
namespace enforce::detail {

ENFORCE_DETAIL_WARM_API const Library& cusparse_library() noexcept {
  static constexpr Library kLibrary{
    "cusparse",
    "0\0" "CUSPARSE_STATUS_SUCCESS\0" "internal\0" "fix_call\0"
      "\0"
      "\0"
    "1\0" "CUSPARSE_STATUS_NOT_INITIALIZED\0" "not_initialized\0" "fix_setup\0"
      "The library could not start, or was given no live handle.\0"
      "Seldom a missing call: the GPU is usually full or absent when the handle is made, or an earlier kernel has faulted.\0"
    "2\0" "CUSPARSE_STATUS_ALLOC_FAILED\0" "out_of_memory\0" "free_memory\0"
      "CUDA out of memory. The library could not allocate what it needs.\0"
      "If memory is not short, an earlier kernel may have faulted, as on an embedding index out of range.\0"
    "3\0" "CUSPARSE_STATUS_INVALID_VALUE\0" "invalid_call\0" "fix_call\0"
      "A size, pointer or other argument is not acceptable.\0"
      "Check the dimensions, the index base and the number of non-zeros.\0"
    "4\0" "CUSPARSE_STATUS_ARCH_MISMATCH\0" "arch_mismatch\0" "fix_setup\0"
      "This GPU lacks a feature that the routine needs.\0"
      "\0"
    "5\0" "CUSPARSE_STATUS_MAPPING_ERROR\0" "internal\0" "fix_setup\0"
      "The library could not reach GPU memory.\0"
      "An earlier kernel may have faulted: set ENFORCE_SYNC=1 to find it.\0"
    "6\0" "CUSPARSE_STATUS_EXECUTION_FAILED\0" "internal\0" "fix_setup\0"
      "One of the library's kernels could not run.\0"
      "Look for an earlier kernel fault, and for a toolkit older than the card.\0"
    "7\0" "CUSPARSE_STATUS_INTERNAL_ERROR\0" "internal\0" "fix_setup\0"
      "An operation inside the library failed, often a copy.\0"
      "Check that the buffers are still allocated, and that no earlier kernel has faulted.\0"
    "8\0" "CUSPARSE_STATUS_MATRIX_TYPE_NOT_SUPPORTED\0" "unsupported\0" "fix_call\0"
      "The routine does not take a matrix of the type that its descriptor states.\0"
      "\0"
    "9\0" "CUSPARSE_STATUS_ZERO_PIVOT\0" "invalid_call\0" "fix_call\0"
      "The matrix has a zero or missing entry on its diagonal.\0"
      "\0"
    "10\0" "CUSPARSE_STATUS_NOT_SUPPORTED\0" "unsupported\0" "fix_call\0"
      "The routine does not take this combination of formats and types.\0"
      "\0"
    "11\0" "CUSPARSE_STATUS_INSUFFICIENT_RESOURCES\0" "unsupported\0" "fix_call\0"
      "The problem is too large for this algorithm's memory or index type.\0"
      "Choose an algorithm that needs less, or split the matrix.\0",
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
