// Written by tools/generate.py from the Python catalog. Do not edit.
// clang-format off
#pragma once

#include "../detail/catalog/libraries.hpp"
#include "../detail/report/evidence.hpp"
#include "../detail/runtime/driver_log.hpp"
#include "../detail/runtime/last_error.hpp"

ENFORCE_DETAIL_BEGIN_PRIVATE
namespace enforce::detail {

ENFORCE_DETAIL_WARM_API const Library& miopen_library() noexcept {
  static constexpr Library kLibrary{
    "miopen",
    "0\0" "miopenStatusSuccess\0" "internal\0" "fix_call\0"
      "\0"
      "\0"
    "9\0" "miopenStatusGpuOperationsSkipped\0" "internal\0" "fix_call\0"
      "\0"
      "\0"
    "1\0" "miopenStatusNotInitialized\0" "not_initialized\0" "fix_call\0"
      "A handle or descriptor has not been set up.\0"
      "\0"
    "2\0" "miopenStatusInvalidValue\0" "invalid_call\0" "fix_call\0"
      "A value is outside what this call accepts.\0"
      "\0"
    "3\0" "miopenStatusBadParm\0" "invalid_call\0" "fix_call\0"
      "An argument or descriptor is not acceptable.\0"
      "Check that shapes, strides and data types agree. MIOPEN_ENABLE_LOGGING=1 logs the arguments.\0"
    "4\0" "miopenStatusAllocFailed\0" "out_of_memory\0" "free_memory\0"
      "HIP out of memory. The library could not allocate what it needs.\0"
      "Another process may hold the card: look at amd-smi or rocm-smi.\0"
    "5\0" "miopenStatusInternalError\0" "internal\0" "fix_setup\0"
      "An operation inside the library failed.\0"
      "Read the MIOpen lines before this. Often its database is unwritable or on network storage: point MIOPEN_USER_DB_PATH and MIOPEN_CUSTOM_CACHE_DIR at a local disk.\0"
    "6\0" "miopenStatusNotImplemented\0" "unsupported\0" "fix_call\0"
      "The library has no implementation of this case.\0"
      "\0"
    "7\0" "miopenStatusUnknownError\0" "internal\0" "fix_setup\0"
      "The library failed and gave no reason.\0"
      "Read the MIOpen lines before this. Often a kernel did not compile, as when the C++ standard headers are missing.\0"
    "8\0" "miopenStatusUnsupportedOp\0" "unsupported\0" "fix_call\0"
      "This operation cannot be part of the fusion.\0"
      "\0"
    "10\0" "miopenStatusVersionMismatch\0" "invalid_call\0" "fix_call\0"
      "The binary data given was written by another version.\0"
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
