// Repeating a call whose failure may pass.
#pragma once

#include "detail/base/config.hpp"

#if ENFORCE_DETAIL_SUPPORTED

#include <chrono>

#include "detail/checks/host_checks.hpp"
#include "detail/checks/injection.hpp"
#include "detail/platform/system.hpp"

/// Repeats the call while its failure is retryable, as an optional RetryPolicy says. Then throws
/// the last GpuError.
///
///   ENFORCE_GPU_RETRY(cudaMalloc(&data, bytes), policy);
#define ENFORCE_GPU_RETRY(...)                                        \
  ENFORCE_DETAIL_SPLIT(ENFORCE_DETAIL_GPU_RETRY(ENFORCE_DETAIL_LOCAL, \
                                                ENFORCE_DETAIL_PACK(#__VA_ARGS__), __VA_ARGS__, ))

#define ENFORCE_DETAIL_GPU_RETRY(retrier, packed, call, ...)                                   \
  do {                                                                                         \
    ::enforce::detail::Retrier retrier{ENFORCE_DETAIL_ON_HOST(ENFORCE_DETAIL_SITE_OF(packed)), \
                                       __VA_ARGS__};                                           \
    while ((retrier).goes_on(ENFORCE_DETAIL_CALL(packed, call))) {                             \
    }                                                                                          \
  } while (false)

ENFORCE_DETAIL_BEGIN_PRIVATE
namespace enforce::detail {

[[noreturn]] ENFORCE_DETAIL_COLD inline void refuse_policy(const char* rule, double value) {
  fail_unmet(no_site(), Kind::invalid_argument, nullptr,
             parts_of({"Expected a RetryPolicy with ", rule, ", got ", value}));
}

}  // namespace enforce::detail
ENFORCE_DETAIL_END_PRIVATE

namespace enforce {
inline namespace v3 {

/// How ENFORCE_GPU_RETRY repeats a call. Setting a bad value throws InvalidArgumentError.
///
///   enforce::RetryPolicy policy;
///   policy.attempts = 3;
///   policy.wait = std::chrono::milliseconds(10);
struct RetryPolicy {
 private:
  class Count {
   public:
    ENFORCE_DETAIL_INLINE Count(int count) : count_(count) {
      if (count < 1) detail::refuse_policy("at least 1 attempt", count);
    }
    operator int() const { return count_; }

   private:
    int count_;
  };

  template <bool kIsTimeout>
  struct Seconds : std::chrono::duration<double> {
    template <class Rep, class Period>
    ENFORCE_DETAIL_INLINE Seconds(std::chrono::duration<Rep, Period> time)
        : std::chrono::duration<double>(time) {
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

}  // namespace v3
}  // namespace enforce

ENFORCE_DETAIL_BEGIN_PRIVATE
namespace enforce::detail {

ENFORCE_DETAIL_COLD inline void sleep_for(double seconds) {
  constexpr double kLongest = 1e9;
  auto rest = static_cast<long long>((seconds < kLongest ? seconds : kLongest) * 1e9);
  do {
    const PythonHooks* python = ENFORCE_DETAIL_LOAD(python_hooks());
    if (python != nullptr) python->run_signal_handlers();
    rest = sleep_nanoseconds(rest);
  } while (rest > 0);
}

// Between 0.5 and 1. The clock's low bits keep processes apart, and touch no generator's state.
inline double jitter() noexcept {
  const Bits mixed = static_cast<Bits>(steady_nanoseconds()) * 0x9E3779B97F4A7C15U;
  return 0.5 + static_cast<double>(mixed >> 12U) / 0x1p53;
}

class Retrier {
 public:
  ENFORCE_DETAIL_INLINE explicit Retrier(Site site) : site_(site) {}
  ENFORCE_DETAIL_INLINE Retrier(Site site, const RetryPolicy& policy)
      : site_(site), policy_(&policy) {
    start_clock();
  }
  ENFORCE_DETAIL_INLINE Retrier(Site site, RetryPolicy&& policy) : site_(site), own_(policy) {
    start_clock();
  }
  Retrier(const Retrier&) = delete;
  Retrier& operator=(const Retrier&) = delete;

  template <class T>
  ENFORCE_DETAIL_INLINE bool goes_on(T status) {
    if (!has_failed(status)) return false;
    const Message message = no_message();
    wait_or_fail({describe(status, site_), site_, message});
    return true;
  }

 private:
  bool has_timeout() const {
    return policy_->timeout.count() < (std::chrono::duration<double>::max)().count();
  }

  void start_clock() {
    if (has_timeout()) start_ = steady_nanoseconds();
  }

  bool is_too_late_after(double delay) const {
    const double elapsed = static_cast<double>(steady_nanoseconds() - start_) * 1e-9;
    return has_timeout() && elapsed + delay >= policy_->timeout.count();
  }

  ENFORCE_DETAIL_COLD void wait_or_fail(FailedCall call) {
    const RetryPolicy& policy = *policy_;
    ++made_;
    if (!is_retryable(call.status.info.recovery)) {
      call.attempts = made_ > 1 ? made_ : 0;
      fail_with(error_of(call));
    }
    ceiling_ = made_ == 1 ? policy.wait.count() : ceiling_ * 2;
    if (ceiling_ > policy.max_wait.count()) ceiling_ = policy.max_wait.count();
    const double delay = ceiling_ * jitter();
    const bool is_last = made_ >= policy.attempts || is_too_late_after(delay);
    call.wants_evidence = made_ == 1 || is_last;
    const Error error = error_of(call);
    if (!is_last) {
      if (policy.before_retry) policy.before_retry(error, made_);
      // The hook takes time, and a wait may overrun.
      if (!is_too_late_after(delay)) {
        sleep_for(delay);
        if (!is_too_late_after(0)) return;
      }
    }
    fail_with(with_attempts(error, made_));
  }

  Site site_;
  RetryPolicy own_;
  const RetryPolicy* policy_ = &own_;
  long long start_ = 0;
  int made_ = 0;
  double ceiling_ = 0;
};

}  // namespace enforce::detail
ENFORCE_DETAIL_END_PRIVATE

#endif
