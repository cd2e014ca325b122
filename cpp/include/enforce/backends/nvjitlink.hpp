// Written by tools/generate.py from the Python catalog. Do not edit.
// clang-format off
#pragma once

#include "../detail/catalog/libraries.hpp"
#include "../detail/report/evidence.hpp"
#include "../detail/runtime/driver_log.hpp"
#include "../detail/runtime/last_error.hpp"

ENFORCE_DETAIL_BEGIN_PRIVATE
namespace enforce::detail {

ENFORCE_DETAIL_WARM_API const Library& nvjitlink_library() noexcept {
  static constexpr Library kLibrary{
    "nvjitlink",
    "0\0" "NVJITLINK_SUCCESS\0" "internal\0" "fix_call\0"
      "\0"
      "\0"
    "1\0" "NVJITLINK_ERROR_UNRECOGNIZED_OPTION\0" "compilation\0" "fix_call\0"
      "The linker does not know one of the options.\0"
      "Read the log, which nvJitLinkGetErrorLog gives.\0"
    "2\0" "NVJITLINK_ERROR_MISSING_ARCH\0" "invalid_call\0" "fix_call\0"
      "No option names the architecture.\0"
      "Pass one such as -arch=sm_90.\0"
    "3\0" "NVJITLINK_ERROR_INVALID_INPUT\0" "invalid_call\0" "fix_call\0"
      "The linker cannot use an input or an argument.\0"
      "Read the log, which nvJitLinkGetErrorLog gives.\0"
    "4\0" "NVJITLINK_ERROR_PTX_COMPILE\0" "compilation\0" "fix_call\0"
      "The PTX could not be compiled.\0"
      "Read the log, which nvJitLinkGetErrorLog gives. PTX from a toolkit newer than the linker also causes this.\0"
    "5\0" "NVJITLINK_ERROR_NVVM_COMPILE\0" "compilation\0" "fix_call\0"
      "The LTO IR could not be compiled.\0"
      "Read the log, which nvJitLinkGetErrorLog gives.\0"
    "6\0" "NVJITLINK_ERROR_INTERNAL\0" "internal\0" "fix_setup\0"
      "The link failed, and the status does not say why.\0"
      "Read the log, which nvJitLinkGetErrorLog gives. Look for an undefined symbol.\0"
    "7\0" "NVJITLINK_ERROR_THREADPOOL\0" "internal\0" "fix_setup\0"
      "The linker's threads could not be started or run.\0"
      "\0"
    "8\0" "NVJITLINK_ERROR_UNRECOGNIZED_INPUT\0" "invalid_call\0" "fix_call\0"
      "The input is in no format that the linker knows.\0"
      "\0"
    "9\0" "NVJITLINK_ERROR_FINALIZE\0" "compilation\0" "fix_call\0"
      "The last step of making machine code failed.\0"
      "Read the log, which nvJitLinkGetErrorLog gives.\0"
    "10\0" "NVJITLINK_ERROR_NULL_INPUT\0" "invalid_call\0" "fix_call\0"
      "A pointer that the call needs is null.\0"
      "\0"
    "11\0" "NVJITLINK_ERROR_INCOMPATIBLE_OPTIONS\0" "compilation\0" "fix_call\0"
      "Two of the options cannot be used together.\0"
      "\0"
    "12\0" "NVJITLINK_ERROR_INCORRECT_INPUT_TYPE\0" "invalid_call\0" "fix_call\0"
      "The input is not of the type that was stated for it.\0"
      "\0"
    "13\0" "NVJITLINK_ERROR_ARCH_MISMATCH\0" "arch_mismatch\0" "fix_setup\0"
      "An input was built for an architecture that does not suit -arch.\0"
      "\0"
    "14\0" "NVJITLINK_ERROR_OUTDATED_LIBRARY\0" "driver\0" "fix_setup\0"
      "An input comes from a toolkit newer than the linker.\0"
      "Install an nvJitLink that is at least as new, and check which copy the process loads.\0"
    "15\0" "NVJITLINK_ERROR_MISSING_FATBIN\0" "invalid_call\0" "fix_call\0"
      "The object or library holds no GPU code.\0"
      "\0"
    "16\0" "NVJITLINK_ERROR_UNRECOGNIZED_ARCH\0" "compilation\0" "fix_call\0"
      "The linker does not know the value of -arch.\0"
      "Check its spelling, and that the linker is not older than the card.\0"
    "17\0" "NVJITLINK_ERROR_UNSUPPORTED_ARCH\0" "arch_mismatch\0" "fix_setup\0"
      "This release of the linker cannot build for that architecture.\0"
      "\0"
    "18\0" "NVJITLINK_ERROR_LTO_NOT_ENABLED\0" "invalid_call\0" "fix_call\0"
      "This input or output needs the option -lto.\0"
      "\0",
    /*platform=*/"CUDA",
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
