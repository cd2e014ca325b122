// Written by tools/generate.py from the Python catalog. Do not edit.
// clang-format off
#pragma once

#include "../detail/catalog/library.hpp"

#pragma GCC visibility push(hidden)
namespace enforce::detail {

inline constexpr Status kNcclStatuses[] = {
  {1, "ncclUnhandledCudaError", Kind::internal, Recovery::new_communicator,
   "A GPU runtime call failed inside the library.",
   "This only wraps the real error: run with NCCL_DEBUG=WARN and read the line that says which call failed."},
  {2, "ncclSystemError", Kind::communication, Recovery::new_communicator,
   "A system call or the network failed.",
   "If shared memory is short, raise the container's --shm-size or set NCCL_SHM_DISABLE=1. If the wrong interface was chosen, set NCCL_SOCKET_IFNAME."},
  {3, "ncclInternalError", Kind::internal, Recovery::new_communicator,
   "A check inside the library failed.",
   "Seldom a bug: look for a peer that died, and for an NCCL_SOCKET_IFNAME that names no interface."},
  {4, "ncclInvalidArgument", Kind::invalid_call, Recovery::fix_call,
   "An argument is not acceptable, such as a null pointer or a rank out of range.",
   ""},
  {5, "ncclInvalidUsage", Kind::invalid_call, Recovery::new_communicator,
   "The library was used in a way that cannot work.",
   "Most often two ranks share one GPU: select the device from the local rank. NCCL_DEBUG=WARN gives the reason. The communicator is spoilt: abort it."},
  {6, "ncclRemoteError", Kind::communication, Recovery::new_communicator,
   "A peer went away, or the network to it failed.",
   "Find the rank that failed first: enforce triage reads all the logs. If none did, check the fabric."},
  {7, "ncclInProgress", Kind::not_ready, Recovery::wait,
   "A non-blocking communicator is still working on the call.",
   "Poll ncclCommGetAsyncError until it settles."},
  {8, "ncclTimeout", Kind::timed_out, Recovery::new_communicator,
   "The operation did not finish in the time allowed.",
   "A time-out is a symptom: find the rank that failed or fell behind."},
};

struct Nccl {
  static constexpr Library kLibrary{"nccl", kNcclStatuses, 8};
  static constexpr int kSuccesses = 1;
  static constexpr bool succeeded(int code) { return code == 0; }
};

// A porting layer may define this name as another library's.
#ifndef ncclSuccess
template <class T> Nccl library_tag(const T*, decltype(T::ncclSuccess)*);
#endif

}  // namespace enforce::detail
#pragma GCC visibility pop
