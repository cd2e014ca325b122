// Written by tools/generate_simulator.py from the vendor's headers. Do not edit.
// clang-format off
#pragma once

#include <cstdint>

namespace simulator::nvml {

constexpr auto NVML_ERROR_DRIVER_NOT_LOADED = 9;
constexpr auto NVML_ERROR_INSUFFICIENT_SIZE = 7;
constexpr auto NVML_ERROR_INVALID_ARGUMENT = 2;
constexpr auto NVML_ERROR_NOT_FOUND = 6;
constexpr auto NVML_ERROR_NOT_SUPPORTED = 3;
constexpr auto NVML_ERROR_UNINITIALIZED = 1;
constexpr auto NVML_ERROR_UNKNOWN = 999;
constexpr auto NVML_SUCCESS = 0;
struct alignas(8) nvmlMemory_t {
  std::uint64_t total;
  std::uint64_t free;
  std::uint64_t used;
};
struct alignas(8) nvmlMemory_v2_t {
  std::uint32_t version;
  char unused_4[4];
  std::uint64_t total;
  char unused_16[8];
  std::uint64_t free;
  std::uint64_t used;
};
struct alignas(4) nvmlPciInfo_t {
  char busIdLegacy[16];
  char unused_16[4];
  std::uint32_t bus;
  char unused_24[12];
  char busId[32];
};
struct alignas(8) nvmlProcessInfo_t {
  std::uint32_t pid;
  char unused_4[4];
  std::uint64_t usedGpuMemory;
  std::uint32_t gpuInstanceId;
  std::uint32_t computeInstanceId;
};
struct alignas(8) nvmlProcessInfo_v1_t {
  std::uint32_t pid;
  char unused_4[4];
  std::uint64_t usedGpuMemory;
};

struct StatusRow { int code; const char* name; const char* text; };
inline constexpr StatusRow kStatuses[] = {
  {0, "NVML_SUCCESS", "Unknown Error"},
  {1, "NVML_ERROR_UNINITIALIZED", "Uninitialized"},
  {2, "NVML_ERROR_INVALID_ARGUMENT", "Invalid Argument"},
  {3, "NVML_ERROR_NOT_SUPPORTED", "Not Supported"},
  {4, "NVML_ERROR_NO_PERMISSION", "Insufficient Permissions"},
  {5, "NVML_ERROR_ALREADY_INITIALIZED", "Already Initialized"},
  {6, "NVML_ERROR_NOT_FOUND", "Not Found"},
  {7, "NVML_ERROR_INSUFFICIENT_SIZE", "Insufficient Size"},
  {8, "NVML_ERROR_INSUFFICIENT_POWER", "Insufficient External Power"},
  {9, "NVML_ERROR_DRIVER_NOT_LOADED", "Driver Not Loaded"},
  {10, "NVML_ERROR_TIMEOUT", "Timeout"},
  {11, "NVML_ERROR_IRQ_ISSUE", "Interrupt Request Issue"},
  {12, "NVML_ERROR_LIBRARY_NOT_FOUND", "NVML Shared Library Not Found"},
  {13, "NVML_ERROR_FUNCTION_NOT_FOUND", "Function Not Found"},
  {14, "NVML_ERROR_CORRUPTED_INFOROM", "Corrupted infoROM"},
  {15, "NVML_ERROR_GPU_IS_LOST", "GPU is lost"},
  {16, "NVML_ERROR_RESET_REQUIRED", "GPU requires restart"},
  {17, "NVML_ERROR_OPERATING_SYSTEM", "Generic operating system error"},
  {18, "NVML_ERROR_LIB_RM_VERSION_MISMATCH", "RM has detected an NVML/RM version mismatch."},
  {19, "NVML_ERROR_IN_USE", "Unknown Error"},
  {20, "NVML_ERROR_MEMORY", "Insufficient Memory"},
  {21, "NVML_ERROR_NO_DATA", "Unknown Error"},
  {22, "NVML_ERROR_VGPU_ECC_NOT_SUPPORTED", "Unknown Error"},
  {23, "NVML_ERROR_INSUFFICIENT_RESOURCES", "Unknown Error"},
  {24, "NVML_ERROR_FREQ_NOT_SUPPORTED", "Unknown Error"},
  {25, "NVML_ERROR_ARGUMENT_VERSION_MISMATCH", "Unknown Error"},
  {26, "NVML_ERROR_DEPRECATED", "Unknown Error"},
  {27, "NVML_ERROR_NOT_READY", "Unknown Error"},
  {28, "NVML_ERROR_GPU_NOT_FOUND", "Unknown Error"},
  {29, "NVML_ERROR_INVALID_STATE", "Unknown Error"},
  {30, "NVML_ERROR_RESET_TYPE_NOT_SUPPORTED", "Unknown Error"},
  {999, "NVML_ERROR_UNKNOWN", "Unknown Error"},
};

}
