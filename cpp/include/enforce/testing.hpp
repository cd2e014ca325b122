// Making checked calls fail in a test, with no GPU.
#pragma once

#include "detail/base/config.hpp"

#if ENFORCE_DETAIL_SUPPORTED && !defined(ENFORCE_TESTING)
#error "build the test, and the code that it tests, with -DENFORCE_TESTING"
#elif ENFORCE_DETAIL_SUPPORTED

#include <new>
#include <type_traits>

#include "detail/checks/host_checks.hpp"
#include "gpu.hpp"

ENFORCE_DETAIL_BEGIN_PRIVATE
namespace enforce::detail {

ENFORCE_DETAIL_COLD inline void warn_of_unused(const Injection& unused) noexcept {
  emit_warning(unmet_error(
      no_site(), Kind::precondition, nullptr,
      parts_of({"The Inject at \"", unused.name,
                "\" never fired. Checked calls with that name and its type: ", unused.matches,
                *unused.others == '\0' ? "" : ". With other names: ", unused.others})));
}

}  // namespace enforce::detail
ENFORCE_DETAIL_END_PRIVATE

namespace enforce {
inline namespace v3 {
namespace testing {

/// While this exists, a macro on any thread gives `status` in place of making its call, if the call
/// returns that type and has the name `at` in it. With no name, any call of that type will do. The
/// first `after` such calls are made, and the next `times` fail. A fatal error is forgotten with
/// it. One that never fires gives a warning as it ends, unless the test has read `failures()`.
///
///   enforce::testing::Inject fault(cudaErrorMemoryAllocation, "cudaMalloc");
class Inject {
 public:
  template <class T>
  explicit Inject(T status, const char* at = "", int times = 1, int after = 0) {
    static_assert(std::is_trivially_copyable_v<T> && sizeof(T) <= detail::Injection::kLargestStatus,
                  "an injected status must be plain data of at most 64 bytes");
    if (!detail::has_failed(status) || at == nullptr || times < 1 || after < 0) {
      detail::fail_unmet(detail::no_site(), Kind::invalid_argument, nullptr,
                         detail::parts_of({"Expected an Inject with a failing status, a name, at "
                                           "least 1 time and no negative count to pass"}));
    }
    injection_ =
        new detail::Injection{detail::signature_with<T>(), {}, at, after, times, 0, true, nullptr};
    new (injection_->status) T(status);
    const detail::Lock held(detail::injections_lock);
    injection_->older = detail::newest_injection;
    detail::newest_injection = injection_;
  }

  Inject(const Inject&) = delete;
  Inject& operator=(const Inject&) = delete;

  ~Inject() {
    {
      const detail::Lock held(detail::injections_lock);
      ENFORCE_DETAIL_STORE(injection_->is_live, false);
    }
    if (injection_->failures == 0 && !injection_->was_counted) detail::warn_of_unused(*injection_);
  }

  /// How many calls it has failed so far.
  int failures() const {
    const detail::Lock held(detail::injections_lock);
    injection_->was_counted = true;
    return injection_->failures;
  }

 private:
  detail::Injection* injection_;
};

}  // namespace testing
}  // namespace v3
}  // namespace enforce

#endif
