// Evaluating conditions and comparisons, on host and device.
#pragma once

#include <algorithm>
#include <array>
#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>

#include "../catalog/status_type.hpp"
#include "../report/print.hpp"

#pragma GCC visibility push(hidden)
namespace enforce::detail {

template <class T, std::enable_if_t<kByValue<T>, int> = 0>
ENFORCE_DETAIL_ANYWHERE constexpr T operand(T value) {
  return value;
}

template <class T, std::enable_if_t<!kByValue<std::decay_t<T>>, int> = 0>
ENFORCE_DETAIL_ANYWHERE constexpr T&& operand(T&& object) {
  return static_cast<T&&>(object);
}

ENFORCE_DETAIL_ANY_TYPE
template <class T>
ENFORCE_DETAIL_ANYWHERE constexpr bool is_false(T&& condition) {
  static_assert(!kIsStatus<std::decay_t<T>>,
                "a GPU status is false on success: check it with ENFORCE_GPU_SUCCESS");
  return ENFORCE_DETAIL_UNLIKELY(!static_cast<bool>(condition));
}

ENFORCE_DETAIL_ANY_TYPE
template <class T>
ENFORCE_DETAIL_ANYWHERE constexpr bool is_null(const T& pointer) {
  return ENFORCE_DETAIL_UNLIKELY(pointer == nullptr);
}

#define ENFORCE_DETAIL_RELATION(Name, symbol)                                               \
  struct Name {                                                                             \
    ENFORCE_DETAIL_ANYWHERE static constexpr const char* text() { return " " #symbol " "; } \
    ENFORCE_DETAIL_ANY_TYPE                                                                 \
    template <class A, class B>                                                             \
    ENFORCE_DETAIL_ANYWHERE static constexpr bool holds(const A& a, const B& b) {           \
      return static_cast<bool>(a symbol b);                                                 \
    }                                                                                       \
  };

ENFORCE_DETAIL_RELATION(Equal, ==)
ENFORCE_DETAIL_RELATION(NotEqual, !=)
ENFORCE_DETAIL_RELATION(Less, <)
ENFORCE_DETAIL_RELATION(LessOrEqual, <=)
ENFORCE_DETAIL_RELATION(Greater, >)
ENFORCE_DETAIL_RELATION(GreaterOrEqual, >=)

#undef ENFORCE_DETAIL_RELATION

template <class T>
inline constexpr bool kIsInteger =
    std::is_integral_v<T> || (std::is_enum_v<T> && std::is_convertible_v<T, int>);

template <class T>
inline constexpr bool kIsNumber = kIsInteger<T> || std::is_floating_point_v<T>;

template <class T>
inline constexpr bool kIsString =
    std::is_class_v<T> && std::is_convertible_v<const T&, std::string_view>;

template <class Relation, class A, class B>
ENFORCE_DETAIL_ANYWHERE constexpr bool integers_hold(A a, B b) {
  using Common = std::common_type_t<A, B>;
  if constexpr (std::is_signed_v<A> && std::is_unsigned_v<Common>) {
    if (a < 0) return Relation::holds(-1, 0);
  }
  if constexpr (std::is_signed_v<B> && std::is_unsigned_v<Common>) {
    if (b < 0) return Relation::holds(0, -1);
  }
  return Relation::holds(static_cast<Common>(a), static_cast<Common>(b));
}

#if ENFORCE_DETAIL_DEVICE_PASS
using WidestReal = double;
#else
using WidestReal = long double;
#endif

template <class Relation, class A, class B>
ENFORCE_DETAIL_ANYWHERE constexpr bool holds(const A& a, const B& b) {
  if constexpr (kIsInteger<A> && kIsInteger<B>) {
    return integers_hold<Relation>(+a, +b);
  } else if constexpr (kIsNumber<A> && kIsNumber<B> && (kIsInteger<A> || kIsInteger<B>)) {
    return Relation::holds(static_cast<WidestReal>(a), static_cast<WidestReal>(b));
  } else if constexpr (kIsCString<A> && kIsString<B>) {  // null comes before every string
    return a == nullptr ? Relation::holds(-1, 0) : Relation::holds(a, b);
  } else if constexpr (kIsString<A> && kIsCString<B>) {
    return b == nullptr ? Relation::holds(0, -1) : Relation::holds(a, b);
  } else {
    return Relation::holds(a, b);
  }
}

// An operand may be a temporary that is gone before the message parts are evaluated, so its text
// is kept here until the error is built.
ENFORCE_DETAIL_COLD inline Part keep_text(std::size_t side, Part value, bool quoted) noexcept {
  constexpr std::size_t kLongest = 200;
  thread_local std::array<std::array<char, kLongest + 4>, 2> kept;
  try {
    std::string text = join({&value, &value + 1});
    if (quoted) text = '"' + text + '"';
    if (text.size() > kLongest) text.replace(kLongest, std::string::npos, "...");
    std::memcpy(kept[side].data(), text.c_str(), text.size() + 1);
    return kept[side].data();
  } catch (...) {
    return {};
  }
}

template <class T, class Other>
ENFORCE_DETAIL_ANYWHERE Part shown(std::size_t side, const T& value, const Other& other) {
  static_cast<void>(side);
  static_cast<void>(other);
  if constexpr (std::is_floating_point_v<T> && kByValue<T> && kIsNumber<Other> && kByValue<Other>) {
    // 0.1f and 0.1 differ, and only a common precision shows it.
    return static_cast<std::conditional_t<std::is_same_v<T, Other>, T, double>>(value);
  } else if constexpr (std::is_same_v<T, char>) {
    if (value < '!' || value > '~') return static_cast<int>(value);
    return value;
  } else if constexpr (kIsCString<T>) {
    // Between pointers it is addresses that were compared, and there may be no string to read.
    bool is_text = value != nullptr && (std::is_same_v<T, const char*> || kIsString<Other>);
    if constexpr (std::is_pointer_v<Other>) is_text = is_text && other == nullptr;
    if (!is_text || ENFORCE_DETAIL_DEVICE_PASS) return static_cast<const void*>(value);
#if !ENFORCE_DETAIL_DEVICE_PASS
    return keep_text(side, value, true);
  } else if constexpr (!kByValue<T>) {
    return keep_text(side, value, kIsString<T>);
#endif
  } else {
    return value;
  }
  return {};
}

struct Comparison {
  bool has_failed = false;
  const char* relation = nullptr;
  Part a, b;
};

template <class Relation, class A, class B>
ENFORCE_DETAIL_ANYWHERE ENFORCE_DETAIL_INLINE constexpr Comparison compare(const A& a, const B& b) {
  const bool has_failed = ENFORCE_DETAIL_UNLIKELY(!holds<Relation>(a, b));
  // nvcc would keep this branch beside the macro's own, but drops values that go unused.
  if (!has_failed && (!ENFORCE_DETAIL_DEVICE_PASS || __builtin_is_constant_evaluated())) return {};
  return {has_failed, Relation::text(), shown(0, a, b), shown(1, b, a)};
}

}  // namespace enforce::detail
#pragma GCC visibility pop
