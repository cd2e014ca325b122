// Written by tools/generate.py from the Python catalog. Do not edit.
// clang-format off
#pragma once

#include "../detail/catalog/libraries.hpp"
#include "../detail/report/evidence.hpp"
#include "../detail/runtime/driver_log.hpp"
#include "../detail/runtime/last_error.hpp"

ENFORCE_DETAIL_BEGIN_PRIVATE
namespace enforce::detail {

ENFORCE_DETAIL_WARM_API const Library& curand_library() noexcept {
  static constexpr Library kLibrary{
    "curand",
    "0\0" "CURAND_STATUS_SUCCESS\0" "internal\0" "fix_call\0"
      "\0"
      "\0"
    "100\0" "CURAND_STATUS_VERSION_MISMATCH\0" "driver\0" "fix_setup\0"
      "The header and the library are of different versions.\0"
      "\0"
    "101\0" "CURAND_STATUS_NOT_INITIALIZED\0" "not_initialized\0" "fix_call\0"
      "The generator has not been created.\0"
      "\0"
    "102\0" "CURAND_STATUS_ALLOCATION_FAILED\0" "out_of_memory\0" "free_memory\0"
      "CUDA out of memory. The generator's state could not be allocated.\0"
      "\0"
    "103\0" "CURAND_STATUS_TYPE_ERROR\0" "invalid_call\0" "fix_call\0"
      "This sort of generator cannot do what was asked.\0"
      "\0"
    "104\0" "CURAND_STATUS_OUT_OF_RANGE\0" "invalid_call\0" "fix_call\0"
      "An argument is beyond what the generator allows.\0"
      "\0"
    "105\0" "CURAND_STATUS_LENGTH_NOT_MULTIPLE\0" "invalid_call\0" "fix_call\0"
      "The count does not divide by the generator's dimensions, or by two for normal values.\0"
      "Round the count up.\0"
    "106\0" "CURAND_STATUS_DOUBLE_PRECISION_REQUIRED\0" "arch_mismatch\0" "fix_setup\0"
      "The generator needs double precision, which this GPU lacks.\0"
      "\0"
    "201\0" "CURAND_STATUS_LAUNCH_FAILURE\0" "internal\0" "fix_setup\0"
      "The generator's kernel could not run.\0"
      "Check that the output is device memory, and that the library has code for this GPU.\0"
    "202\0" "CURAND_STATUS_PREEXISTING_FAILURE\0" "internal\0" "fix_setup\0"
      "An error from earlier work was pending when the call began.\0"
      "Check the launches before it: set ENFORCE_SYNC=1 to find the one.\0"
    "203\0" "CURAND_STATUS_INITIALIZATION_FAILED\0" "not_initialized\0" "fix_setup\0"
      "The library could not start the GPU runtime.\0"
      "Check that a driver and a GPU are present, with enforce doctor.\0"
    "204\0" "CURAND_STATUS_ARCH_MISMATCH\0" "arch_mismatch\0" "fix_setup\0"
      "This GPU lacks a feature that the routine needs.\0"
      "\0"
    "999\0" "CURAND_STATUS_INTERNAL_ERROR\0" "internal\0" "fix_setup\0"
      "An operation inside the library failed.\0"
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
