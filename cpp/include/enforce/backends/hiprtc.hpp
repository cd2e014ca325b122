// Written by tools/generate.py from the Python catalog. Do not edit.
// clang-format off
#pragma once

#include "../detail/catalog/libraries.hpp"
#include "../detail/report/evidence.hpp"
#include "../detail/runtime/driver_log.hpp"
#include "../detail/runtime/last_error.hpp"

ENFORCE_DETAIL_BEGIN_PRIVATE
namespace enforce::detail {

ENFORCE_DETAIL_WARM_API const Library& hiprtc_library() noexcept {
  static constexpr Library kLibrary{
    "hiprtc",
    "0\0" "HIPRTC_SUCCESS\0" "internal\0" "fix_call\0"
      "\0"
      "\0"
    "1\0" "HIPRTC_ERROR_OUT_OF_MEMORY\0" "out_of_memory\0" "free_memory\0"
      "HIP out of memory. The compiler ran out of host memory.\0"
      "\0"
    "2\0" "HIPRTC_ERROR_PROGRAM_CREATION_FAILURE\0" "internal\0" "fix_setup\0"
      "The compiler could not set up a program object.\0"
      "\0"
    "3\0" "HIPRTC_ERROR_INVALID_INPUT\0" "invalid_call\0" "fix_call\0"
      "An argument, such as the source or an output pointer, is missing or wrong.\0"
      "\0"
    "4\0" "HIPRTC_ERROR_INVALID_PROGRAM\0" "invalid_call\0" "fix_call\0"
      "The program handle is null or was destroyed.\0"
      "\0"
    "5\0" "HIPRTC_ERROR_INVALID_OPTION\0" "compilation\0" "fix_call\0"
      "The compiler does not accept one of the options.\0"
      "The program log names it. Often this compiler is older than the architecture asked for.\0"
    "6\0" "HIPRTC_ERROR_COMPILATION\0" "compilation\0" "fix_call\0"
      "The source has errors.\0"
      "Read the program log, which hiprtcGetProgramLog gives.\0"
    "7\0" "HIPRTC_ERROR_BUILTIN_OPERATION_FAILURE\0" "compilation\0" "fix_setup\0"
      "The compiler could not use its built-in headers and functions.\0"
      "Check that ROCm's device libraries and comgr are installed.\0"
    "8\0" "HIPRTC_ERROR_NO_NAME_EXPRESSIONS_AFTER_COMPILATION\0" "invalid_call\0" "fix_call\0"
      "Name expressions can be added only before compiling.\0"
      "\0"
    "9\0" "HIPRTC_ERROR_NO_LOWERED_NAMES_BEFORE_COMPILATION\0" "invalid_call\0" "fix_call\0"
      "Lowered names exist only after compiling.\0"
      "\0"
    "10\0" "HIPRTC_ERROR_NAME_EXPRESSION_NOT_VALID\0" "invalid_call\0" "fix_call\0"
      "This name expression was not added before compiling.\0"
      "\0"
    "11\0" "HIPRTC_ERROR_INTERNAL_ERROR\0" "internal\0" "fix_setup\0"
      "The compiler itself failed.\0"
      "\0"
    "100\0" "HIPRTC_ERROR_LINKING\0" "compilation\0" "fix_call\0"
      "The compiled pieces could not be linked.\0"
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
