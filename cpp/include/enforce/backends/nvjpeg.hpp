// Written by tools/generate.py from the Python catalog. Do not edit.
// clang-format off
#pragma once

#include "../detail/catalog/libraries.hpp"
#include "../detail/report/evidence.hpp"
#include "../detail/runtime/driver_log.hpp"
#include "../detail/runtime/last_error.hpp"

ENFORCE_DETAIL_BEGIN_PRIVATE
namespace enforce::detail {

ENFORCE_DETAIL_WARM_API const Library& nvjpeg_library() noexcept {
  static constexpr Library kLibrary{
    "nvjpeg",
    "0\0" "NVJPEG_STATUS_SUCCESS\0" "internal\0" "fix_call\0"
      "\0"
      "\0"
    "1\0" "NVJPEG_STATUS_NOT_INITIALIZED\0" "not_initialized\0" "fix_call\0"
      "The handle or state was never set up.\0"
      "\0"
    "2\0" "NVJPEG_STATUS_INVALID_PARAMETER\0" "invalid_call\0" "fix_call\0"
      "An argument is not acceptable, such as a null pointer.\0"
      "\0"
    "3\0" "NVJPEG_STATUS_BAD_JPEG\0" "invalid_call\0" "fix_call\0"
      "The data cannot be read as a JPEG.\0"
      "Look at the file: it may be damaged, or another format under a .jpg name.\0"
    "4\0" "NVJPEG_STATUS_JPEG_NOT_SUPPORTED\0" "unsupported\0" "fix_call\0"
      "The decoder cannot handle this sort of JPEG.\0"
      "Try another of the library's backends, or decode it on the CPU.\0"
    "5\0" "NVJPEG_STATUS_ALLOCATOR_FAILURE\0" "out_of_memory\0" "free_memory\0"
      "CUDA out of memory. An allocator of device or pinned memory failed.\0"
      "\0"
    "6\0" "NVJPEG_STATUS_EXECUTION_FAILED\0" "internal\0" "fix_setup\0"
      "The library's work on the GPU could not run.\0"
      "Look for an earlier kernel fault. It also comes when there is no GPU: run enforce doctor.\0"
    "7\0" "NVJPEG_STATUS_ARCH_MISMATCH\0" "arch_mismatch\0" "fix_setup\0"
      "This GPU lacks a feature that the routine needs.\0"
      "\0"
    "8\0" "NVJPEG_STATUS_INTERNAL_ERROR\0" "internal\0" "fix_setup\0"
      "An operation inside the library failed.\0"
      "\0"
    "9\0" "NVJPEG_STATUS_IMPLEMENTATION_NOT_SUPPORTED\0" "unsupported\0" "fix_call\0"
      "The chosen backend cannot do this.\0"
      "\0"
    "10\0" "NVJPEG_STATUS_INCOMPLETE_BITSTREAM\0" "invalid_call\0" "fix_call\0"
      "The data ends before the image does.\0"
      "Check that the whole file was read, and written.\0",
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
