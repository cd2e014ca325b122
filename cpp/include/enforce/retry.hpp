// RetryPolicy, and the loop behind ENFORCE_GPU_RETRY.
#pragma once

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <chrono>
#include <cstdint>
#include <ctime>
#include <limits>
#include <utility>

#include "detail/base/callback.hpp"
#include "detail/checks/status_checks.hpp"

#pragma GCC visibility push(hidden)
namespace enforce::detail {

[[noreturn]] ENFORCE_DETAIL_COLD inline void refuse_policy(const char* rule, double value) {
  ErrorAccess::throw_by_kind(
      build_error("", status_of(Kind::invalid_argument), no_site(), 0, [&](Text& text) {
        text.summary = join(parts_of({"Expected a RetryPolicy with ", rule, ", got ", value}));
      }));
}

}  // namespace enforce::detail
#pragma GCC visibility pop

namespace enforce {
inline namespace v1 {

/// How ENFORCE_GPU_RETRY repeats a call. Setting a bad value throws InvalidArgumentError.
///
///   enforce::RetryPolicy policy;
///   policy.attempts = 3;
///   policy.wait = std::chrono::milliseconds(10);
struct RetryPolicy {
 private:
  class Count {
   public:
    Count(int count) : count_(count) {
      if (count < 1) detail::refuse_policy("at least 1 attempt", count);
    }
    operator int() const { return count_; }

   private:
    int count_;
  };

  template <bool kIsTimeout>
  struct Seconds : std::chrono::duration<double> {
    template <class Rep, class Period>
    Seconds(std::chrono::duration<Rep, Period> time) : std::chrono::duration<double>(time) {
      if (kIsTimeout ? !(count() > 0) : !(count() >= 0 && *this <= (duration::max)())) {
        detail::refuse_policy(kIsTimeout ? "a timeout above 0" : "finite waits of at least 0",
                              count());
      }
    }
  };

 public:
  Count attempts = 5;
  /// The first wait. Each is twice the last, up to `max_wait`, and is cut by up to half at random.
  Seconds<false> wait = std::chrono::milliseconds(100);
  Seconds<false> max_wait = std::chrono::seconds(10);
  /// No attempt starts later than this after the first. By default there is no limit.
  Seconds<true> timeout = (std::chrono::duration<double>::max)();
  /// Runs before each wait, with the error and the number of the attempt that failed.
  detail::Callback<const Error&, int> before_retry = nullptr;
};

}  // namespace v1
}  // namespace enforce

#pragma GCC visibility push(hidden)
namespace enforce::detail {

// Set by the bridge, so that Ctrl-C ends a wait. It may throw.
inline std::atomic<void (*)()> on_signal{nullptr};

inline void sleep_for(double seconds) {
  constexpr double kLongest = 1e9;
  const auto nanoseconds = static_cast<long long>((std::min)(seconds, kLongest) * 1e9);
  timespec rest{nanoseconds / 1'000'000'000, nanoseconds % 1'000'000'000};
  do {
    if (const auto handle = on_signal.load()) handle();
  } while (nanosleep(&rest, &rest) != 0 && errno == EINTR);
}

// Between 0.5 and 1. The clock's low bits keep processes apart, and touch no generator's state.
inline double jitter() {
  const auto ticks = std::chrono::steady_clock::now().time_since_epoch().count();
  const std::uint64_t mixed = static_cast<std::uint64_t>(ticks) * 0x9E3779B97F4A7C15U;
  return 0.5 + static_cast<double>(mixed >> 12U) / 0x1p53;
}

class Retrier {
  using Clock = std::chrono::steady_clock;

 public:
  explicit Retrier(Site site) : site_(site) {}
  Retrier(Site site, const RetryPolicy& policy) : site_(site), policy_(&policy) { start_clock(); }
  Retrier(Site site, RetryPolicy&& policy) : site_(site), own_(std::move(policy)) { start_clock(); }
  Retrier(const Retrier&) = delete;
  Retrier& operator=(const Retrier&) = delete;

  template <class T>
  ENFORCE_DETAIL_INLINE bool goes_on(T status) {
    if (!has_failed(status)) return false;
    wait_or_throw(failed_call<LibraryOf<T>>(code_of(status), site_));
    return true;
  }

 private:
  bool has_timeout() const { return policy_->timeout < (std::chrono::duration<double>::max)(); }

  void start_clock() {
    if (has_timeout()) start_ = Clock::now();
  }

  ENFORCE_DETAIL_COLD void wait_or_throw(const FailedCall& call) {
    const RetryPolicy& policy = *policy_;
    ++made_;
    if (!is_retryable(call.library->find(call.code).recovery)) {
      ErrorAccess::throw_by_kind(call.error({}, made_ > 1 ? made_ : 0));
    }
    ceiling_ = (std::min)(made_ == 1 ? policy.wait.count() : ceiling_ * 2, policy.max_wait.count());
    const double delay = ceiling_ * jitter();
    const std::chrono::duration<double> elapsed = Clock::now() - start_;
    if (made_ >= policy.attempts ||
        (has_timeout() && elapsed.count() + delay >= policy.timeout.count())) {
      ErrorAccess::throw_by_kind(call.error({}, made_));
    }
    const Error error = call.error();
    if (policy.before_retry) policy.before_retry(error, made_);
    sleep_for(delay);
  }

  Site site_;
  RetryPolicy own_;
  const RetryPolicy* policy_ = &own_;
  Clock::time_point start_;
  int made_ = 0;
  double ceiling_ = 0;
};

}  // namespace enforce::detail
#pragma GCC visibility pop
