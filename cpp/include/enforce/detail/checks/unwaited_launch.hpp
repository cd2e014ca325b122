// Launches that are checked as calls, as in ENFORCE_GPU_SUCCESS(cudaLaunchKernel(...)). Such a
// check knows no stream to wait for, so a later fault cannot be pinned on the next kernel.
#pragma once

#include "../platform/atomic.hpp"

ENFORCE_DETAIL_BEGIN_PRIVATE
namespace enforce::detail {

// The latest one's packed site. It is never reset, since no wait is known to be for its stream.
inline Atomic<const char*> unwaited_launch{nullptr};

constexpr bool names_a_launch(const char* call) {
  for (const char* at = call; *at != '\0' && *at != ','; ++at) {
    if (at[0] == 'L' && at[1] == 'a' && at[2] == 'u' && at[3] == 'n' && at[4] == 'c') return true;
  }
  return false;
}

template <bool kIsLaunch>
ENFORCE_DETAIL_INLINE constexpr void note_call([[maybe_unused]] const char* packed) {
  if constexpr (kIsLaunch) ENFORCE_DETAIL_STORE(unwaited_launch, packed);
}

}  // namespace enforce::detail
ENFORCE_DETAIL_END_PRIVATE

// The text is read while compiling, so any other call costs nothing.
#if ENFORCE_DETAIL_DEVICE_PASS
#define ENFORCE_DETAIL_NOTED(packed, ...) (__VA_ARGS__)
#else
#define ENFORCE_DETAIL_NOTED(packed, ...)                                                 \
  (::enforce::detail::note_call<::enforce::detail::names_a_launch(#__VA_ARGS__)>(packed), \
   __VA_ARGS__)
#endif
