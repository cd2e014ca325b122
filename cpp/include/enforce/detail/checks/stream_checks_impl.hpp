// Waiting for the GPU, and the error that a wait or a launch has met.
#pragma once

#include "../base/environment.hpp"
#include "../base/freed.hpp"
#include "launch_blame.hpp"
#include "stream_checks.hpp"

ENFORCE_DETAIL_BEGIN_PRIVATE
namespace enforce::detail {

ENFORCE_DETAIL_WARM_API bool sync_is_on() noexcept { return sync_switch.is_on(); }

ENFORCE_DETAIL_WARM_API void wait_for(const Runtime& runtime, void* stream, bool whole_device,
                                      Waited& waited) noexcept {
  // This lets the thread wait for one stream without spoiling a capture on another.
  constexpr int kRelaxed = 2;
  if (runtime.is_capturing(stream)) return;
  const int previous = runtime.exchange_capture_mode(kRelaxed);
  waited.code = whole_device ? runtime.wait_for_device() : runtime.wait_for_stream(stream);
  if (waited.code == 0) waited.code = collect_soft_failures(runtime, stream, waited);
  runtime.exchange_capture_mode(previous);
}

ENFORCE_DETAIL_API Error error_of(const Runtime& runtime, const Waited& waited, Site site,
                                  Parts call, Source source, const char* unwaited) noexcept {
  constexpr Blame kBySource[] = {nullptr, blame_injected, blame_last_error, blame_wait};
  if (waited.has_soft_failure) return waited.soft_failure;
  const Library& library = runtime.library(false);
  const Freed name{call.first == call.last ? nullptr : joined(call)};
  return error_of({{&library, find_status(library, waited.code)},
                   site,
                   {},
                   0,
                   static_cast<const char*>(name.memory),
                   kBySource[static_cast<int>(source)],
                   unwaited});
}

}  // namespace enforce::detail
ENFORCE_DETAIL_END_PRIVATE
