// Labels that say what a thread was doing when a check failed.
#pragma once

#include "detail/base/config.hpp"

#if ENFORCE_DETAIL_SUPPORTED

#include "detail/report/labels.hpp"

namespace enforce {
inline namespace v3 {

/// Labels the errors that this thread makes while it lives. The parts are printed at once, so they
/// need not outlive it. It waits for no work, and never throws.
///
///   enforce::Guard during("epoch ", epoch);
class Guard {
 public:
  template <class First, class... More>
  ENFORCE_DETAIL_INLINE explicit Guard(const First& first, const More&... more) noexcept
      : label_(detail::push_label(detail::parts_of({first, more...}))) {}
  ENFORCE_DETAIL_INLINE ~Guard() { detail::drop_label(label_); }

  Guard(const Guard&) = delete;
  Guard& operator=(const Guard&) = delete;

 private:
  void* label_;
};

}  // namespace v3
}  // namespace enforce

#endif
