// Written by tools/generate_simulator.py from the vendor's headers. Do not edit.
// clang-format off
#pragma once

#include <cstdint>

namespace simulator::nccl {

constexpr auto NCCL_SPLIT_NOCOLOR = -1;
constexpr auto NCCL_VERSION_CODE = 23207;
constexpr auto ncclAvg = 4;
constexpr auto ncclBfloat16 = 9;
constexpr auto ncclFloat16 = 6;
constexpr auto ncclFloat32 = 7;
constexpr auto ncclFloat64 = 8;
constexpr auto ncclFloat8e4m3 = 10;
constexpr auto ncclFloat8e5m2 = 11;
constexpr auto ncclInProgress = 7;
constexpr auto ncclInt32 = 2;
constexpr auto ncclInt64 = 4;
constexpr auto ncclInt8 = 0;
constexpr auto ncclInternalError = 3;
constexpr auto ncclInvalidArgument = 4;
constexpr auto ncclInvalidUsage = 5;
constexpr auto ncclMax = 2;
constexpr auto ncclMin = 3;
constexpr auto ncclNumOps = 5;
constexpr auto ncclProd = 1;
constexpr auto ncclSuccess = 0;
constexpr auto ncclSystemError = 2;
constexpr auto ncclUint32 = 3;
constexpr auto ncclUint64 = 5;
constexpr auto ncclUint8 = 1;
constexpr auto ncclUnhandledCudaError = 1;
struct alignas(8) ncclConfig_t {
  char unused_0[16];
  std::int32_t blocking;
  char unused_20[100];
};
struct alignas(1) ncclUniqueId {
  char internal[128];
};

struct StatusRow { int code; const char* name; const char* text; };
inline constexpr StatusRow kStatuses[] = {
  {0, "ncclSuccess", "no error"},
  {1, "ncclUnhandledCudaError", "unhandled cuda error (run with NCCL_DEBUG=INFO for details)"},
  {2, "ncclSystemError", "unhandled system error (run with NCCL_DEBUG=INFO for details)"},
  {3, "ncclInternalError", "internal error - please report this issue to the NCCL developers"},
  {4, "ncclInvalidArgument", "invalid argument (run with NCCL_DEBUG=WARN for details)"},
  {5, "ncclInvalidUsage", "invalid usage (run with NCCL_DEBUG=WARN for details)"},
  {6, "ncclRemoteError", "remote process exited or there was a network error"},
  {7, "ncclInProgress", "NCCL operation in progress"},
  {8, "ncclTimeout", "timeout"},
  {9, "ncclNumResults", "unknown result code"},
};

}
