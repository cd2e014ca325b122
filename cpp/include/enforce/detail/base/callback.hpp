// Any callable of the user's. <functional> would add to the build of every file that has a check.
#pragma once

#include <type_traits>

#include "../platform/atomic.hpp"

namespace enforce::detail {

template <class... Arguments>
struct CallbackTarget {
  Atomic<int> references;
  void (*call)(CallbackTarget*, Arguments...);
  void (*destroy)(CallbackTarget*);
};

template <class F, class... Arguments>
struct CallbackHolder : CallbackTarget<Arguments...> {
  F function;
};

template <class F, class... Arguments>
ENFORCE_DETAIL_BY_MODE void call_held(CallbackTarget<Arguments...>* target,
                                      Arguments... arguments) {
  static_cast<CallbackHolder<F, Arguments...>*>(target)->function(arguments...);
}

// Copies share the one callable.
template <class... Arguments>
class Callback {
 public:
  Callback(decltype(nullptr) = nullptr) noexcept {}

  template <class F,
            std::enable_if_t<std::is_invocable_v<F&, Arguments...> && !std::is_same_v<F, Callback>,
                             int> = 0>
  ENFORCE_DETAIL_INLINE Callback(F function) {
    // A null pointer and an empty std::function both mean none.
    if constexpr (std::is_pointer_v<F> ||
                  (std::is_constructible_v<bool, F&> && !std::is_convertible_v<F&, bool>)) {
      if (!function) return;
    }
    target_ =
        new Holder<F>{{1, call_held<F, Arguments...>, destroy<F>}, static_cast<F&&>(function)};
  }

  Callback(const Callback& other) noexcept : target_(other.target_) {
    if (target_ != nullptr) ENFORCE_DETAIL_FETCH_ADD(target_->references, 1);
  }

  Callback& operator=(Callback other) noexcept {
    swap(other);
    return *this;
  }

  ~Callback() {
    if (target_ != nullptr && ENFORCE_DETAIL_FETCH_ADD(target_->references, -1) == 1) {
      target_->destroy(target_);
    }
  }

  void swap(Callback& other) noexcept {
    Target* const own = target_;
    target_ = other.target_;
    other.target_ = own;
  }

  explicit operator bool() const noexcept { return target_ != nullptr; }

  ENFORCE_DETAIL_INLINE void operator()(Arguments... arguments) const {
    target_->call(target_, arguments...);
  }

 private:
  using Target = CallbackTarget<Arguments...>;
  template <class F>
  using Holder = CallbackHolder<F, Arguments...>;

  template <class F>
  static void destroy(Target* target) {
    delete static_cast<Holder<F>*>(target);
  }

  Target* target_ = nullptr;
};

}  // namespace enforce::detail
