// Written by tools/generate.py from the Python catalog. Do not edit.
// clang-format off
#pragma once

#include "../../kinds.hpp"

#define ENFORCE_DETAIL_EACH_KIND(X) \
  X(out_of_memory, OutOfMemoryError, GpuError) \
  X(kernel_fault, KernelFaultError, GpuError) \
  X(hardware, HardwareError, GpuError) \
  X(no_device, NoDeviceError, GpuError) \
  X(driver, DriverError, GpuError) \
  X(arch_mismatch, ArchMismatchError, GpuError) \
  X(compilation, CompilationError, GpuError) \
  X(capture, CaptureError, GpuError) \
  X(communication, CommunicationError, GpuError) \
  X(invalid_call, InvalidCallError, GpuError) \
  X(timed_out, TimedOutError, GpuError) \
  X(busy, BusyError, GpuError) \
  X(not_ready, NotReadyError, GpuError) \
  X(not_initialized, NotInitializedError, GpuError) \
  X(unsupported, UnsupportedError, GpuError) \
  X(internal, InternalError, GpuError) \
  X(invalid_argument, InvalidArgumentError, CheckError) \
  X(invalid_type, InvalidTypeError, CheckError) \
  X(out_of_range, OutOfRangeError, CheckError) \
  X(not_found, NotFoundError, CheckError) \
  X(unimplemented, UnimplementedError, CheckError) \
  X(precondition, PreconditionError, CheckError) \
  X(already_exists, AlreadyExistsError, CheckError) \
  X(permission_denied, PermissionDeniedError, CheckError)

ENFORCE_DETAIL_BEGIN_PRIVATE
namespace enforce::detail {

struct KindFacts { const char* name; bool is_check; Recovery recovery; Kind when_late; const char* summary; };
inline constexpr KindFacts kKinds[] = {
  {"out_of_memory", false, Recovery::free_memory, Kind::out_of_memory, "CUDA out of memory."},
  {"kernel_fault", false, Recovery::restart_process, Kind::kernel_fault, "A kernel faulted while it ran."},
  {"hardware", false, Recovery::replace_device, Kind::hardware, "The GPU hardware failed."},
  {"no_device", false, Recovery::fix_setup, Kind::no_device, "The GPU that was asked for is not there."},
  {"driver", false, Recovery::fix_setup, Kind::driver, "The GPU driver cannot be used."},
  {"arch_mismatch", false, Recovery::fix_setup, Kind::arch_mismatch, "The program holds no code for this GPU."},
  {"compilation", false, Recovery::fix_call, Kind::compilation, "GPU code failed to compile or link."},
  {"capture", false, Recovery::fix_call, Kind::capture, "This is not allowed during a graph capture."},
  {"communication", false, Recovery::new_communicator, Kind::communication, "Communication between GPUs or processes failed."},
  {"invalid_call", false, Recovery::fix_call, Kind::invalid_call, "The library refused the call."},
  {"timed_out", false, Recovery::retry, Kind::timed_out, "The operation ran out of time."},
  {"busy", false, Recovery::retry, Kind::busy, "A resource is in use."},
  {"not_ready", false, Recovery::wait, Kind::not_ready, "The work has not finished."},
  {"not_initialized", false, Recovery::fix_call, Kind::not_initialized, "The library or context is not initialised."},
  {"unsupported", false, Recovery::fix_call, Kind::unsupported, "The operation is not supported here."},
  {"internal", false, Recovery::fix_setup, Kind::internal, "The library failed without naming a cause."},
  {"invalid_argument", true, Recovery::fix_call, Kind::precondition, "An argument has a wrong value."},
  {"invalid_type", true, Recovery::fix_call, Kind::precondition, "A value has a wrong type."},
  {"out_of_range", true, Recovery::fix_call, Kind::precondition, "An index is out of range."},
  {"not_found", true, Recovery::fix_call, Kind::precondition, "Something that is needed is missing."},
  {"unimplemented", true, Recovery::fix_call, Kind::precondition, "This is not implemented."},
  {"precondition", true, Recovery::fix_call, Kind::precondition, "A precondition does not hold."},
  {"already_exists", true, Recovery::fix_call, Kind::already_exists, "This already exists."},
  {"permission_denied", true, Recovery::fix_call, Kind::permission_denied, "This is not permitted."},
};

struct RecoveryFacts { const char* name; const char* advice; };
inline constexpr RecoveryFacts kRecoveries[] = {
  {"retry", "try again after a short wait"},
  {"free_memory", "free memory or ask for less, then try again"},
  {"wait", "the work is still running: poll for it, and do not submit it again"},
  {"fix_call", "fix the call, since repeating it will not help"},
  {"fix_setup", "fix the installation or the machine"},
  {"new_communicator", "abort the communicator and make a new one on every rank"},
  {"restart_process", "restart the process, since its GPU context is lost"},
  {"replace_device", "move to another GPU, and have this one checked"},
};

constexpr bool is_retryable(Recovery recovery) { return recovery == Recovery::free_memory || recovery == Recovery::retry; }
constexpr bool is_fatal(Recovery recovery) { return recovery == Recovery::replace_device || recovery == Recovery::restart_process; }

inline constexpr const char* kUnlistedName = "unknown status";
inline constexpr const char* kUnlistedSummary = "This release of enforce does not know this status.";
inline constexpr const char* kUnlistedHint = "Look the number up in the library's header, which may be newer than enforce.";
inline constexpr const char* kAsynchronousHint = "Kernels run asynchronously, so the fault may be earlier work's: set ENFORCE_SYNC=1 to pin it on its cause.";
inline constexpr const char* kRefusedHint = "The device still answers, so the launch was refused before it ran: check its block size against the kernel's __launch_bounds__.";
inline constexpr const char* kFollowsPrefix = "the fatal error";
inline constexpr const char* kSharedMemoryDetail = "errno was ENOSPC or EAGAIN, which points at too little shared memory.";
inline constexpr const char* kUnidentifiedLine = "this process is one of these, which the driver numbers in its own way:";
inline constexpr const char* kGuessWords = "nother process";
inline constexpr const char* kOthersHint = "Other processes hold much of the card. End any left over, or use another GPU.";
inline constexpr const char* kUnseenHint = "Much of the card is held by no process that can be seen from here. Look for one in another container, or for managed memory.";
inline constexpr const char* kOwnHint = "This process holds most of the card itself. Ask for less, or free what is not needed.";
inline constexpr const char* kAskLessHint = "Ask for less, or free some of what is held.";
inline constexpr const char* kMostlyFreeHint = "Most of the card is free, so look at the size that was asked for. If that is small, this may be an earlier call's failure that nobody checked: enforce run --watch names that call.";
inline constexpr const char* kPinnedHint = "This call pins the host's memory, so freeing the card's will not help. Pin less.";

}  // namespace enforce::detail
ENFORCE_DETAIL_END_PRIVATE
