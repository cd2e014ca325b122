// Written by tools/generate.py from the Python catalog. Do not edit.
// clang-format off
#pragma once

#include "../detail/catalog/libraries.hpp"
#include "../detail/report/evidence.hpp"
#include "../detail/runtime/driver_log.hpp"
#include "../detail/runtime/last_error.hpp"

ENFORCE_DETAIL_BEGIN_PRIVATE
namespace enforce::detail {

ENFORCE_DETAIL_WARM_API const Library& cutensor_library() noexcept {
  static constexpr Library kLibrary{
    "cutensor",
    "0\0" "CUTENSOR_STATUS_SUCCESS\0" "internal\0" "fix_call\0"
      "\0"
      "\0"
    "1\0" "CUTENSOR_STATUS_NOT_INITIALIZED\0" "not_initialized\0" "fix_call\0"
      "A handle, descriptor or plan was never set up.\0"
      "\0"
    "3\0" "CUTENSOR_STATUS_ALLOC_FAILED\0" "out_of_memory\0" "free_memory\0"
      "CUDA out of memory. The library could not allocate what it needs.\0"
      "If memory is not short, an earlier kernel may have faulted, as on an embedding index out of range.\0"
    "7\0" "CUTENSOR_STATUS_INVALID_VALUE\0" "invalid_call\0" "fix_call\0"
      "An extent, stride, mode or other argument is not acceptable.\0"
      "CUTENSOR_LOG_LEVEL=1 prints which.\0"
    "8\0" "CUTENSOR_STATUS_ARCH_MISMATCH\0" "arch_mismatch\0" "fix_setup\0"
      "The library does not support this GPU, or the GPU is not ready.\0"
      "\0"
    "11\0" "CUTENSOR_STATUS_MAPPING_ERROR\0" "internal\0" "fix_setup\0"
      "The library could not reach GPU memory.\0"
      "An earlier kernel may have faulted: set ENFORCE_SYNC=1 to find it.\0"
    "13\0" "CUTENSOR_STATUS_EXECUTION_FAILED\0" "internal\0" "fix_setup\0"
      "One of the library's kernels could not run.\0"
      "Look for an earlier kernel fault, and for a toolkit older than the card.\0"
    "14\0" "CUTENSOR_STATUS_INTERNAL_ERROR\0" "internal\0" "fix_setup\0"
      "An operation inside the library failed.\0"
      "\0"
    "15\0" "CUTENSOR_STATUS_NOT_SUPPORTED\0" "unsupported\0" "fix_call\0"
      "The library has no kernel for these types, modes and layouts.\0"
      "Check the data and compute types, and the alignment. CUTENSOR_LOG_LEVEL=1 may say more.\0"
    "16\0" "CUTENSOR_STATUS_LICENSE_ERROR\0" "unsupported\0" "fix_setup\0"
      "The licence that this feature needs could not be confirmed.\0"
      "\0"
    "17\0" "CUTENSOR_STATUS_CUBLAS_ERROR\0" "internal\0" "fix_setup\0"
      "A cuBLAS call failed inside the library.\0"
      "\0"
    "18\0" "CUTENSOR_STATUS_CUDA_ERROR\0" "internal\0" "fix_setup\0"
      "A GPU runtime call failed inside the library.\0"
      "Look for an earlier kernel fault. It also comes when there is no GPU: run enforce doctor.\0"
    "19\0" "CUTENSOR_STATUS_INSUFFICIENT_WORKSPACE\0" "invalid_call\0" "fix_call\0"
      "The workspace is smaller than the plan needs.\0"
      "Ask the plan for CUTENSOR_PLAN_REQUIRED_WORKSPACE, and pass at least that.\0"
    "20\0" "CUTENSOR_STATUS_INSUFFICIENT_DRIVER\0" "driver\0" "fix_setup\0"
      "The driver is too old for this library.\0"
      "Upgrade the driver, or install the build for its CUDA release.\0"
    "21\0" "CUTENSOR_STATUS_IO_ERROR\0" "internal\0" "fix_setup\0"
      "A file, such as a plan cache, could not be read or written.\0"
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
