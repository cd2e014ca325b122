// Written by tools/generate.py from the Python catalog. Do not edit.
// clang-format off
#pragma once

#include "../detail/catalog/libraries.hpp"
#include "../detail/report/evidence.hpp"
#include "../detail/runtime/driver_log.hpp"
#include "../detail/runtime/last_error.hpp"

ENFORCE_DETAIL_BEGIN_PRIVATE
namespace enforce::detail {

ENFORCE_DETAIL_WARM_API const Library& cudss_library() noexcept {
  static constexpr Library kLibrary{
    "cudss",
    "0\0" "CUDSS_STATUS_SUCCESS\0" "internal\0" "fix_call\0"
      "\0"
      "\0"
    "1\0" "CUDSS_STATUS_NOT_INITIALIZED\0" "not_initialized\0" "fix_call\0"
      "A handle or other object was never set up.\0"
      "\0"
    "2\0" "CUDSS_STATUS_ALLOC_FAILED\0" "out_of_memory\0" "free_memory\0"
      "CUDA out of memory. The library could not allocate what it needs.\0"
      "The factors can be far larger than the matrix. Hybrid memory mode keeps them on the host.\0"
    "3\0" "CUDSS_STATUS_INVALID_VALUE\0" "invalid_call\0" "fix_call\0"
      "A size, pointer or other argument is not acceptable.\0"
      "CUDSS_LOG_LEVEL=1 prints which.\0"
    "4\0" "CUDSS_STATUS_NOT_SUPPORTED\0" "unsupported\0" "fix_call\0"
      "The library cannot do this with these types and settings.\0"
      "\0"
    "5\0" "CUDSS_STATUS_EXECUTION_FAILED\0" "internal\0" "fix_setup\0"
      "The library's work on the GPU could not run.\0"
      "Look for an earlier kernel fault. It also comes when there is no GPU: run enforce doctor.\0"
    "6\0" "CUDSS_STATUS_INTERNAL_ERROR\0" "internal\0" "fix_setup\0"
      "An operation inside the library failed.\0"
      "\0"
    "7\0" "CUDSS_STATUS_IR_FAILED\0" "invalid_call\0" "fix_call\0"
      "Iterative refinement of the solution failed.\0"
      "Allow more steps or a looser tolerance, and check how well the matrix is conditioned.\0",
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
