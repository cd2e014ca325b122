// Written by tools/generate.py from the Python catalog. Do not edit.
// clang-format off
#pragma once

#include "../detail/catalog/library.hpp"

#pragma GCC visibility push(hidden)
namespace enforce::detail {

inline constexpr Status kNvmlStatuses[] = {
  {1, "NVML_ERROR_UNINITIALIZED", Kind::not_initialized, Recovery::fix_call,
   "nvmlInit has not been called, or nvmlShutdown has.",
   ""},
  {2, "NVML_ERROR_INVALID_ARGUMENT", Kind::invalid_call, Recovery::fix_call,
   "A handle, index or pointer is not acceptable.",
   ""},
  {3, "NVML_ERROR_NOT_SUPPORTED", Kind::unsupported, Recovery::fix_call,
   "This GPU does not offer the query or setting.",
   "Consumer, virtual and partitioned GPUs each lack some: allow this status."},
  {4, "NVML_ERROR_NO_PERMISSION", Kind::unsupported, Recovery::fix_setup,
   "This user may not do that.",
   "Most settings need root."},
  {5, "NVML_ERROR_ALREADY_INITIALIZED", Kind::invalid_call, Recovery::fix_call,
   "The library was started twice, which only old releases refuse.",
   ""},
  {6, "NVML_ERROR_NOT_FOUND", Kind::invalid_call, Recovery::fix_call,
   "Nothing matches what was searched for.",
   ""},
  {7, "NVML_ERROR_INSUFFICIENT_SIZE", Kind::invalid_call, Recovery::fix_call,
   "The buffer is too small for the answer.",
   "Call again with the count that came back."},
  {8, "NVML_ERROR_INSUFFICIENT_POWER", Kind::hardware, Recovery::fix_setup,
   "A GPU's power cables are not properly connected.",
   "Stop using that card until its cables have been checked."},
  {9, "NVML_ERROR_DRIVER_NOT_LOADED", Kind::driver, Recovery::fix_setup,
   "The NVIDIA kernel module is not running.",
   "Install the driver, or reboot after a kernel update."},
  {10, "NVML_ERROR_TIMEOUT", Kind::timed_out, Recovery::retry,
   "Nothing happened within the time given.",
   ""},
  {11, "NVML_ERROR_IRQ_ISSUE", Kind::hardware, Recovery::fix_setup,
   "The kernel module has trouble with a GPU's interrupts.",
   "Stop using that card, and read the kernel log."},
  {12, "NVML_ERROR_LIBRARY_NOT_FOUND", Kind::driver, Recovery::fix_setup,
   "The NVML library itself could not be loaded.",
   "It comes with the driver: install one, or give the container GPU access."},
  {13, "NVML_ERROR_FUNCTION_NOT_FOUND", Kind::driver, Recovery::fix_setup,
   "The installed NVML is older than this function.",
   ""},
  {14, "NVML_ERROR_CORRUPTED_INFOROM", Kind::hardware, Recovery::fix_setup,
   "The card's stored configuration is damaged.",
   "The card may still compute, but its error records cannot be trusted: have it serviced."},
  {15, "NVML_ERROR_GPU_IS_LOST", Kind::hardware, Recovery::fix_setup,
   "The GPU no longer answers on its bus.",
   "Exclude this node, and check its cooling, power and firmware."},
  {16, "NVML_ERROR_RESET_REQUIRED", Kind::hardware, Recovery::fix_setup,
   "The GPU cannot be used until it is reset.",
   "End the processes that use it, then run nvidia-smi --gpu-reset, or reboot."},
  {17, "NVML_ERROR_OPERATING_SYSTEM", Kind::driver, Recovery::fix_setup,
   "The operating system refused or failed the request.",
   "Check that the container or cgroup may use the device."},
  {18, "NVML_ERROR_LIB_RM_VERSION_MISMATCH", Kind::driver, Recovery::fix_setup,
   "The NVML library and the kernel module are of different versions.",
   "The driver was upgraded under a running system: reboot."},
  {19, "NVML_ERROR_IN_USE", Kind::busy, Recovery::retry,
   "Other work on the GPU prevents this.",
   ""},
  {20, "NVML_ERROR_MEMORY", Kind::out_of_memory, Recovery::free_memory,
   "CUDA out of memory. NVML had too little memory for the request.",
   ""},
  {21, "NVML_ERROR_NO_DATA", Kind::unsupported, Recovery::fix_call,
   "There is nothing to report for this query.",
   ""},
  {22, "NVML_ERROR_VGPU_ECC_NOT_SUPPORTED", Kind::unsupported, Recovery::fix_setup,
   "This virtual GPU operation needs ECC to be off.",
   ""},
  {23, "NVML_ERROR_INSUFFICIENT_RESOURCES", Kind::busy, Recovery::fix_setup,
   "Something other than memory has run out.",
   ""},
  {24, "NVML_ERROR_FREQ_NOT_SUPPORTED", Kind::unsupported, Recovery::fix_call,
   "The GPU cannot run at that clock rate.",
   ""},
  {25, "NVML_ERROR_ARGUMENT_VERSION_MISMATCH", Kind::invalid_call, Recovery::fix_call,
   "The version field of a structure is not one that this library knows.",
   ""},
  {26, "NVML_ERROR_DEPRECATED", Kind::unsupported, Recovery::fix_call,
   "This function has been withdrawn.",
   ""},
  {27, "NVML_ERROR_NOT_READY", Kind::busy, Recovery::retry,
   "The system cannot serve the request yet.",
   ""},
  {28, "NVML_ERROR_GPU_NOT_FOUND", Kind::no_device, Recovery::fix_setup,
   "The driver manages no GPU.",
   ""},
  {29, "NVML_ERROR_INVALID_STATE", Kind::invalid_call, Recovery::fix_call,
   "The object is in the wrong state for this call.",
   ""},
  {30, "NVML_ERROR_RESET_TYPE_NOT_SUPPORTED", Kind::unsupported, Recovery::fix_call,
   "This GPU cannot be reset in that way.",
   ""},
  {999, "NVML_ERROR_UNKNOWN", Kind::internal, Recovery::fix_setup,
   "The driver failed and gave no reason.",
   "In a container that used to work, its access to the device may have been revoked: restart it."},
};

struct Nvml {
  static constexpr Library kLibrary{"nvml", kNvmlStatuses, 31};
  static constexpr int kSuccesses = 1;
  static constexpr bool succeeded(int code) { return code == 0; }
};

// A porting layer may define this name as another library's.
#ifndef NVML_SUCCESS
template <class T> Nvml library_tag(const T*, decltype(T::NVML_SUCCESS)*);
#endif

}  // namespace enforce::detail
#pragma GCC visibility pop
