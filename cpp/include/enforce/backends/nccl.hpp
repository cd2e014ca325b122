// Written by tools/generate.py from the Python catalog. Do not edit.
// clang-format off
#pragma once

#include "../detail/catalog/libraries.hpp"
#include "../detail/report/evidence.hpp"
#include "../detail/runtime/driver_log.hpp"
#include "../detail/runtime/last_error.hpp"

ENFORCE_DETAIL_BEGIN_PRIVATE
namespace enforce::detail {

ENFORCE_DETAIL_WARM_API const Library& nccl_library() noexcept {
  static constexpr Library kLibrary{
    "nccl",
    "0\0" "ncclSuccess\0" "internal\0" "fix_call\0"
      "\0"
      "\0"
    "1\0" "ncclUnhandledCudaError\0" "internal\0" "new_communicator\0"
      "A GPU runtime call failed inside the library.\0"
      "This only wraps the real error: run with NCCL_DEBUG=WARN and read the line that says which call failed.\0"
    "2\0" "ncclSystemError\0" "communication\0" "new_communicator\0"
      "A system call or the network failed.\0"
      "If shared memory is short, raise the container's --shm-size or set NCCL_SHM_DISABLE=1. If the wrong interface was chosen, set NCCL_SOCKET_IFNAME.\0"
    "3\0" "ncclInternalError\0" "internal\0" "new_communicator\0"
      "A check inside the library failed.\0"
      "Seldom a bug: look for a peer that died, and for an NCCL_SOCKET_IFNAME that names no interface.\0"
    "4\0" "ncclInvalidArgument\0" "invalid_call\0" "fix_call\0"
      "An argument is not acceptable, such as a null pointer or a rank out of range.\0"
      "\0"
    "5\0" "ncclInvalidUsage\0" "invalid_call\0" "new_communicator\0"
      "The library was used in a way that cannot work.\0"
      "Most often two ranks share one GPU: select the device from the local rank. NCCL_DEBUG=WARN gives the reason. The communicator is spoilt: abort it.\0"
    "6\0" "ncclRemoteError\0" "communication\0" "new_communicator\0"
      "A peer went away, or the network to it failed.\0"
      "Find the rank that failed first: enforce triage reads all the logs. If none did, check the fabric.\0"
    "7\0" "ncclInProgress\0" "not_ready\0" "wait\0"
      "A non-blocking communicator is still working on the call.\0"
      "Poll ncclCommGetAsyncError until it settles.\0"
    "8\0" "ncclTimeout\0" "timed_out\0" "new_communicator\0"
      "The operation did not finish in the time allowed.\0"
      "A time-out is a symptom: find the rank that failed or fell behind.\0",
    /*platform=*/"CUDA",
    /*unloading_code=*/0,
    /*system_error_code=*/2,
    /*clear_last_error=*/nullptr,
    /*read_text=*/read_nccl_text,
    /*current_device=*/current_cuda_device,
    /*gather=*/gather_cuda,
    /*is_ambiguous=*/nullptr,
    /*ask_runtime=*/nullptr,
  };
  return kLibrary;
}

}  // namespace enforce::detail
ENFORCE_DETAIL_END_PRIVATE
