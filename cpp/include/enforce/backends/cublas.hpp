// Written by tools/generate.py from the Python catalog. Do not edit.
// clang-format off
#pragma once

#include "../detail/catalog/libraries.hpp"
#include "../detail/report/evidence.hpp"
#include "../detail/runtime/driver_log.hpp"
#include "../detail/runtime/last_error.hpp"

ENFORCE_DETAIL_BEGIN_PRIVATE
namespace enforce::detail {

ENFORCE_DETAIL_WARM_API const Library& cublas_library() noexcept {
  static constexpr Library kLibrary{
    "cublas",
    "0\0" "CUBLAS_STATUS_SUCCESS\0" "internal\0" "fix_call\0"
      "\0"
      "\0"
    "1\0" "CUBLAS_STATUS_NOT_INITIALIZED\0" "not_initialized\0" "fix_setup\0"
      "The library could not start, or was given no live handle.\0"
      "Seldom a missing call: the GPU is usually full or absent when the handle is made, or an earlier kernel has faulted.\0"
    "3\0" "CUBLAS_STATUS_ALLOC_FAILED\0" "out_of_memory\0" "free_memory\0"
      "CUDA out of memory. The library could not allocate what it needs.\0"
      "If memory is not short, an earlier kernel may have faulted, as on an embedding index out of range.\0"
    "7\0" "CUBLAS_STATUS_INVALID_VALUE\0" "invalid_call\0" "fix_call\0"
      "A size, stride or other argument is not acceptable.\0"
      "Check the leading dimensions, and sizes beyond 32 bits. Libraries from different toolkit releases also cause this.\0"
    "8\0" "CUBLAS_STATUS_ARCH_MISMATCH\0" "arch_mismatch\0" "fix_setup\0"
      "This GPU lacks a feature that the routine needs.\0"
      "\0"
    "11\0" "CUBLAS_STATUS_MAPPING_ERROR\0" "internal\0" "fix_setup\0"
      "The library could not reach GPU memory.\0"
      "An earlier kernel may have faulted: set ENFORCE_SYNC=1 to find it.\0"
    "13\0" "CUBLAS_STATUS_EXECUTION_FAILED\0" "internal\0" "fix_setup\0"
      "One of the library's kernels could not run.\0"
      "Look for an earlier kernel fault, and for a toolkit older than the card.\0"
    "14\0" "CUBLAS_STATUS_INTERNAL_ERROR\0" "internal\0" "fix_setup\0"
      "An operation inside the library failed, often a copy.\0"
      "Check that the buffers are still allocated, and that no earlier kernel has faulted.\0"
    "15\0" "CUBLAS_STATUS_NOT_SUPPORTED\0" "unsupported\0" "fix_call\0"
      "The library has no routine for these types and options on this GPU.\0"
      "Check the data types and alignment, and that the card is not older than the build allows.\0"
    "16\0" "CUBLAS_STATUS_LICENSE_ERROR\0" "unsupported\0" "fix_setup\0"
      "The licence that this feature needs could not be confirmed.\0"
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
