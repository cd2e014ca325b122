// Written by tools/generate.py from the Python catalog. Do not edit.
// clang-format off
#pragma once

#include "../detail/catalog/libraries.hpp"
#include "../detail/report/evidence.hpp"
#include "../detail/runtime/driver_log.hpp"
#include "../detail/runtime/last_error.hpp"

ENFORCE_DETAIL_BEGIN_PRIVATE
namespace enforce::detail {

ENFORCE_DETAIL_WARM_API const Library& rocblas_library() noexcept {
  static constexpr Library kLibrary{
    "rocblas",
    "0\0" "rocblas_status_success\0" "internal\0" "fix_call\0"
      "\0"
      "\0"
    "7\0" "rocblas_status_perf_degraded\0" "internal\0" "fix_call\0"
      "\0"
      "\0"
    "9\0" "rocblas_status_size_increased\0" "internal\0" "fix_call\0"
      "\0"
      "\0"
    "10\0" "rocblas_status_size_unchanged\0" "internal\0" "fix_call\0"
      "\0"
      "\0"
    "12\0" "rocblas_status_continue\0" "internal\0" "fix_call\0"
      "\0"
      "\0"
    "1\0" "rocblas_status_invalid_handle\0" "invalid_call\0" "fix_call\0"
      "The handle is null, destroyed or was never made.\0"
      "\0"
    "2\0" "rocblas_status_not_implemented\0" "unsupported\0" "fix_call\0"
      "The library has no routine for this combination of arguments.\0"
      "\0"
    "3\0" "rocblas_status_invalid_pointer\0" "invalid_call\0" "fix_call\0"
      "A pointer that the routine needs is null.\0"
      "\0"
    "4\0" "rocblas_status_invalid_size\0" "invalid_call\0" "fix_call\0"
      "A dimension, stride or batch count is not acceptable.\0"
      "Check that each leading dimension is at least the number of rows.\0"
    "5\0" "rocblas_status_memory_error\0" "out_of_memory\0" "free_memory\0"
      "HIP out of memory. The library could not allocate, copy or free its workspace.\0"
      "Another process may hold the card: look at amd-smi or rocm-smi.\0"
    "6\0" "rocblas_status_internal_error\0" "internal\0" "fix_setup\0"
      "An operation inside the library failed.\0"
      "If the log names a missing TensileLibrary file, this build has no kernels for the card's gfx target.\0"
    "8\0" "rocblas_status_size_query_mismatch\0" "invalid_call\0" "fix_call\0"
      "The starts and stops of a workspace size query do not pair up.\0"
      "\0"
    "11\0" "rocblas_status_invalid_value\0" "invalid_call\0" "fix_call\0"
      "An option or scalar argument is not acceptable.\0"
      "\0"
    "13\0" "rocblas_status_check_numerics_fail\0" "invalid_call\0" "fix_call\0"
      "Numeric checking found a NaN, an infinity or a denormal in the data.\0"
      "\0"
    "14\0" "rocblas_status_excluded_from_build\0" "unsupported\0" "fix_setup\0"
      "This build of the library was made without the routine.\0"
      "\0"
    "15\0" "rocblas_status_arch_mismatch\0" "arch_mismatch\0" "fix_setup\0"
      "This GPU lacks a feature that the routine needs.\0"
      "\0",
    /*platform=*/"HIP",
    /*unloading_code=*/0,
    /*system_error_code=*/0,
    /*clear_last_error=*/nullptr,
    /*read_text=*/nullptr,
    /*current_device=*/nullptr,
    /*gather=*/nullptr,
    /*is_ambiguous=*/nullptr,
    /*ask_runtime=*/nullptr,
  };
  return kLibrary;
}

}  // namespace enforce::detail
ENFORCE_DETAIL_END_PRIVATE
