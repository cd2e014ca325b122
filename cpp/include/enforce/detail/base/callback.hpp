// Any callable of the user's. <functional> would add to the build of every file that has a check.
#pragma once

#include <cstddef>
#include <memory>
#include <type_traits>
#include <utility>

namespace enforce::detail {

// Copies share the one callable.
template <class... Arguments>
class Callback {
 public:
  Callback(std::nullptr_t = nullptr) noexcept {}

  template <class F,
            std::enable_if_t<std::is_invocable_v<F&, Arguments...> && !std::is_same_v<F, Callback>,
                             int> = 0>
  Callback(F function) {
    // A null pointer and an empty std::function both mean none.
    if constexpr (std::is_pointer_v<F> ||
                  (std::is_constructible_v<bool, F&> && !std::is_convertible_v<F&, bool>)) {
      if (!function) return;
    }
    target_ = std::make_shared<F>(std::move(function));
    call_ = [](void* target, Arguments... arguments) { (*static_cast<F*>(target))(arguments...); };
  }

  explicit operator bool() const noexcept { return target_ != nullptr; }
  void operator()(Arguments... arguments) const { call_(target_.get(), arguments...); }

 private:
  std::shared_ptr<void> target_;
  void (*call_)(void*, Arguments...) = nullptr;
};

}  // namespace enforce::detail
