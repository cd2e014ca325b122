// Whose failure a launch check has met. The check runs after its launch, and the runtime does not
// say which call filled the last-error slot or which kernel faulted.
#pragma once

#include <cstring>
#include <string>

#include "../report/build.hpp"
#include "status_checks.hpp"

ENFORCE_DETAIL_BEGIN_PRIVATE
namespace enforce::detail {

// What the vendors' headers list for a launch, and for loading its code, less what any call gives.
inline constexpr const char* kStatusesOfLaunches =
    " InvalidConfiguration MissingConfiguration InvalidDeviceFunction InvalidClusterSize"
    " LaunchFailure LaunchOutOfResources LaunchIncompatibleTexturing CooperativeLaunchTooLarge"
    " SharedObjectInitFailed NoKernelImageForDevice NoBinaryForGpu InvalidKernelImage InvalidImage"
    " InvalidKernelFile InvalidSource InvalidPtx UnsupportedPtxVersion JitCompilerNotFound"
    " JitCompilationDisabled ";

// These are about something that a launch does not take or do. A status in neither list may be
// anyone's.
inline constexpr const char* kStatusesOfOtherCalls =
    " InvalidDevice InvalidPitchValue InvalidSymbol InvalidHostPointer InvalidDevicePointer"
    " InvalidMemcpyDirection InvalidTexture InvalidTextureBinding InvalidChannelDescriptor"
    " InvalidFilterSetting InvalidNormSetting InvalidSurface InvalidGraphicsContext"
    " MapBufferObjectFailed UnmapBufferObjectFailed MapFailed UnmapFailed ArrayIsMapped"
    " AlreadyMapped AlreadyAcquired NotMapped NotMappedAsArray NotMappedAsPointer UnsupportedLimit"
    " PeerAccessUnsupported PeerAccessAlreadyEnabled PeerAccessNotEnabled TooManyPeers NotReady"
    " SetOnActiveProcess HostMemoryAlreadyRegistered HostMemoryNotRegistered FileNotFound"
    " ProfilerDisabled ProfilerNotInitialized ProfilerAlreadyStarted ProfilerAlreadyStopped"
    " StreamCaptureMerge StreamCaptureUnmatched StreamCaptureUnjoined StreamCaptureWrongThread"
    " CapturedEvent GraphExecUpdateFailure LossyQuery ";

// The lists leave out "cudaError" and "hipError".
ENFORCE_DETAIL_COLD inline bool is_among(const char* statuses, const Text& text) {
  const char* stem = std::strstr(text.status_name.c_str(), "Error");
  if (stem == nullptr) return false;
  std::string word(" ");
  return std::strstr(statuses, word.append(stem + 5).append(" ").c_str()) != nullptr;
}

// For a status that was in the slot. `text.call` is the kernel's name, and `text.detail` what the
// driver has logged of a launch that gave this status.
ENFORCE_DETAIL_COLD inline void blame_last_error(const FailedCall& /*call*/, Error& error,
                                                 Text& text) {
  if (!error.fatal() && (!text.detail.empty() || is_among(kStatusesOfLaunches, text))) {
    text.kernel = text.call;
    return;
  }
  // If the launch went through, another would run the kernel twice.
  if (error.retryable() || error.recovery() == Recovery::wait) {
    ErrorAccess::facts(error).recovery = Recovery::fix_call;
  }
  const bool lacks_memory = error.kind() == Kind::out_of_memory;
  if (!lacks_memory && !is_among(kStatusesOfOtherCalls, text)) {
    append_joined(text.detail, "\n",
                  error.fatal() ? "This may come from earlier work, and not from this launch."
                                : "This may come from an earlier, unchecked call, and not from "
                                  "this launch.");
    return;
  }
  text.call.assign(text.library).append("GetLastError()");
  text.detail = lacks_memory ? "An earlier, unchecked call left this status, unless the launch "
                               "found no room for its code or its local variables."
                             : "An earlier, unchecked call left this status: no launch gives it.";
  text.hint =
      "Check the runtime's calls before this launch, in the libraries that you use too. "
      "The kernel may be running, so do not launch it again.";
}

// An injected status stands for the launch's own.
ENFORCE_DETAIL_COLD inline void blame_injected(const FailedCall& /*call*/, Error& error,
                                               Text& text) {
  if (!error.fatal()) text.kernel = text.call;
}

// For a status that the wait of sync mode gave. Only a fault can be a kernel's.
ENFORCE_DETAIL_COLD inline void blame_wait(const FailedCall& call, Error& error, Text& text) {
  if (!error.fatal()) return;
  if (call.unwaited_launch == nullptr) {
    text.kernel = text.call;
    append_joined(text.detail, "\n",
                  "The fault is this kernel's, unless it comes from earlier work that no check "
                  "waited for: an unchecked launch, a library's, or one on another stream than "
                  "its check names.");
    return;
  }
  const Site launch{call.unwaited_launch, ""};
  append_joined(text.detail, "\n",
                "The fault may come from earlier work. No check waited for the launch at ");
  append_number(text.detail.append(launch.file()), ":", launch.line());
  const Span written = launch.argument(0);
  text.detail.append(": ").append(written.data, written.size);
}

}  // namespace enforce::detail
ENFORCE_DETAIL_END_PRIVATE
