// Written by tools/generate.py from the Python catalog. Do not edit.
// clang-format off
#pragma once

#include "../detail/catalog/libraries.hpp"
#include "../detail/report/evidence.hpp"
#include "../detail/runtime/driver_log.hpp"
#include "../detail/runtime/last_error.hpp"

ENFORCE_DETAIL_BEGIN_PRIVATE
namespace enforce::detail {

ENFORCE_DETAIL_WARM_API const Library& hipfft_library() noexcept {
  static constexpr Library kLibrary{
    "hipfft",
    "0\0" "HIPFFT_SUCCESS\0" "internal\0" "fix_call\0"
      "\0"
      "\0"
    "1\0" "HIPFFT_INVALID_PLAN\0" "invalid_call\0" "fix_call\0"
      "The handle names no live plan.\0"
      "\0"
    "2\0" "HIPFFT_ALLOC_FAILED\0" "out_of_memory\0" "free_memory\0"
      "HIP out of memory. The plan or its work area could not be allocated.\0"
      "Cached plans hold memory too: clear the framework's plan cache.\0"
    "3\0" "HIPFFT_INVALID_TYPE\0" "invalid_call\0" "fix_call\0"
      "The transform's type is unknown, or is not the plan's.\0"
      "\0"
    "4\0" "HIPFFT_INVALID_VALUE\0" "invalid_call\0" "fix_call\0"
      "A pointer or other argument is not acceptable.\0"
      "\0"
    "5\0" "HIPFFT_INTERNAL_ERROR\0" "internal\0" "fix_setup\0"
      "An operation inside the library failed.\0"
      "Usually the GPU is nearly full or absent, or the toolkit is older than the card.\0"
    "6\0" "HIPFFT_EXEC_FAILED\0" "internal\0" "fix_setup\0"
      "The transform's kernels could not run.\0"
      "An earlier kernel may have faulted: set ENFORCE_SYNC=1 to find it.\0"
    "7\0" "HIPFFT_SETUP_FAILED\0" "not_initialized\0" "fix_setup\0"
      "The library could not start.\0"
      "\0"
    "8\0" "HIPFFT_INVALID_SIZE\0" "invalid_call\0" "fix_call\0"
      "The library cannot plan a transform of these dimensions.\0"
      "Look for a length or batch of zero.\0"
    "9\0" "HIPFFT_UNALIGNED_DATA\0" "invalid_call\0" "fix_call\0"
      "The data does not start on the boundary that the transform needs.\0"
      "\0"
    "10\0" "HIPFFT_INCOMPLETE_PARAMETER_LIST\0" "invalid_call\0" "fix_call\0"
      "The call lacks arguments that this plan needs.\0"
      "\0"
    "11\0" "HIPFFT_INVALID_DEVICE\0" "no_device\0" "fix_call\0"
      "The plan was run on another GPU than it was made for, or names one that is not there.\0"
      "\0"
    "12\0" "HIPFFT_PARSE_ERROR\0" "internal\0" "fix_setup\0"
      "The library could not read its own plan database.\0"
      "\0"
    "13\0" "HIPFFT_NO_WORKSPACE\0" "invalid_call\0" "fix_call\0"
      "The plan was run before it was given a work area.\0"
      "\0"
    "14\0" "HIPFFT_NOT_IMPLEMENTED\0" "unsupported\0" "fix_call\0"
      "The library has no implementation for these parameters.\0"
      "\0"
    "16\0" "HIPFFT_NOT_SUPPORTED\0" "unsupported\0" "fix_call\0"
      "This plan cannot do what was asked with these parameters.\0"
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
