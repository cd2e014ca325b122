// Written by tools/generate.py from the Python catalog. Do not edit.
// clang-format off
#pragma once

#include "../detail/catalog/libraries.hpp"
#include "../detail/report/evidence.hpp"
#include "../detail/runtime/driver_log.hpp"
#include "../detail/runtime/last_error.hpp"

ENFORCE_DETAIL_BEGIN_PRIVATE
namespace enforce::detail {

ENFORCE_DETAIL_WARM_API const Library& nvml_library() noexcept {
  static constexpr Library kLibrary{
    "nvml",
    "0\0" "NVML_SUCCESS\0" "internal\0" "fix_call\0"
      "\0"
      "\0"
    "1\0" "NVML_ERROR_UNINITIALIZED\0" "not_initialized\0" "fix_call\0"
      "nvmlInit has not been called, or nvmlShutdown has.\0"
      "\0"
    "2\0" "NVML_ERROR_INVALID_ARGUMENT\0" "invalid_call\0" "fix_call\0"
      "A handle, index or pointer is not acceptable.\0"
      "\0"
    "3\0" "NVML_ERROR_NOT_SUPPORTED\0" "unsupported\0" "fix_call\0"
      "This GPU does not offer the query or setting.\0"
      "Consumer, virtual and partitioned GPUs each lack some queries: allow this status.\0"
    "4\0" "NVML_ERROR_NO_PERMISSION\0" "unsupported\0" "fix_setup\0"
      "This user may not do that.\0"
      "Most settings need root.\0"
    "5\0" "NVML_ERROR_ALREADY_INITIALIZED\0" "invalid_call\0" "fix_call\0"
      "The library was started twice, which only old releases refuse.\0"
      "\0"
    "6\0" "NVML_ERROR_NOT_FOUND\0" "invalid_call\0" "fix_call\0"
      "Nothing matches what was searched for.\0"
      "\0"
    "7\0" "NVML_ERROR_INSUFFICIENT_SIZE\0" "invalid_call\0" "fix_call\0"
      "The buffer is too small for the answer.\0"
      "Call again with the count that came back.\0"
    "8\0" "NVML_ERROR_INSUFFICIENT_POWER\0" "hardware\0" "fix_setup\0"
      "A GPU's power cables are not properly connected.\0"
      "Stop using that card until its cables have been checked.\0"
    "9\0" "NVML_ERROR_DRIVER_NOT_LOADED\0" "driver\0" "fix_setup\0"
      "The NVIDIA kernel module is not running.\0"
      "Install the driver, or reboot after a kernel update.\0"
    "10\0" "NVML_ERROR_TIMEOUT\0" "timed_out\0" "retry\0"
      "Nothing happened within the time given.\0"
      "\0"
    "11\0" "NVML_ERROR_IRQ_ISSUE\0" "hardware\0" "fix_setup\0"
      "The kernel module has trouble with a GPU's interrupts.\0"
      "Stop using that card, and read the kernel log.\0"
    "12\0" "NVML_ERROR_LIBRARY_NOT_FOUND\0" "driver\0" "fix_setup\0"
      "The NVML library itself could not be loaded.\0"
      "It comes with the driver: install one, or give the container GPU access.\0"
    "13\0" "NVML_ERROR_FUNCTION_NOT_FOUND\0" "driver\0" "fix_setup\0"
      "The installed NVML is older than this function.\0"
      "\0"
    "14\0" "NVML_ERROR_CORRUPTED_INFOROM\0" "hardware\0" "fix_setup\0"
      "The card's stored configuration is damaged.\0"
      "The card may still compute, but its error records cannot be trusted: have it serviced.\0"
    "15\0" "NVML_ERROR_GPU_IS_LOST\0" "hardware\0" "fix_setup\0"
      "The GPU no longer answers on its bus.\0"
      "Exclude this node, and check its cooling, power and firmware.\0"
    "16\0" "NVML_ERROR_RESET_REQUIRED\0" "hardware\0" "fix_setup\0"
      "The GPU cannot be used until it is reset.\0"
      "End the processes that use it, then run nvidia-smi --gpu-reset, or reboot.\0"
    "17\0" "NVML_ERROR_OPERATING_SYSTEM\0" "driver\0" "fix_setup\0"
      "The operating system refused or failed the request.\0"
      "Check that the container or cgroup may use the device.\0"
    "18\0" "NVML_ERROR_LIB_RM_VERSION_MISMATCH\0" "driver\0" "fix_setup\0"
      "The NVML library and the kernel module are of different versions.\0"
      "The driver was upgraded under a running system: reboot.\0"
    "19\0" "NVML_ERROR_IN_USE\0" "busy\0" "retry\0"
      "Other work on the GPU prevents this.\0"
      "\0"
    "20\0" "NVML_ERROR_MEMORY\0" "out_of_memory\0" "free_memory\0"
      "CUDA out of memory. NVML had too little memory for the request.\0"
      "\0"
    "21\0" "NVML_ERROR_NO_DATA\0" "unsupported\0" "fix_call\0"
      "There is nothing to report for this query.\0"
      "\0"
    "22\0" "NVML_ERROR_VGPU_ECC_NOT_SUPPORTED\0" "unsupported\0" "fix_setup\0"
      "This virtual GPU operation needs ECC to be off.\0"
      "\0"
    "23\0" "NVML_ERROR_INSUFFICIENT_RESOURCES\0" "busy\0" "fix_setup\0"
      "Something other than memory has run out.\0"
      "\0"
    "24\0" "NVML_ERROR_FREQ_NOT_SUPPORTED\0" "unsupported\0" "fix_call\0"
      "The GPU cannot run at that clock rate.\0"
      "\0"
    "25\0" "NVML_ERROR_ARGUMENT_VERSION_MISMATCH\0" "invalid_call\0" "fix_call\0"
      "The version field of a structure is not one that this library knows.\0"
      "\0"
    "26\0" "NVML_ERROR_DEPRECATED\0" "unsupported\0" "fix_call\0"
      "This function has been withdrawn.\0"
      "\0"
    "27\0" "NVML_ERROR_NOT_READY\0" "busy\0" "retry\0"
      "The system cannot serve the request yet.\0"
      "\0"
    "28\0" "NVML_ERROR_GPU_NOT_FOUND\0" "no_device\0" "fix_setup\0"
      "The driver manages no GPU.\0"
      "\0"
    "29\0" "NVML_ERROR_INVALID_STATE\0" "invalid_call\0" "fix_call\0"
      "The object is in the wrong state for this call.\0"
      "\0"
    "30\0" "NVML_ERROR_RESET_TYPE_NOT_SUPPORTED\0" "unsupported\0" "fix_call\0"
      "This GPU cannot be reset in that way.\0"
      "\0"
    "999\0" "NVML_ERROR_UNKNOWN\0" "internal\0" "fix_setup\0"
      "The driver failed and gave no reason.\0"
      "In a container that used to work, its access to the device may have been revoked: restart it.\0",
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
