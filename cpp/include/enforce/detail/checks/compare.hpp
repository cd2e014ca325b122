// Evaluating conditions and comparisons, on host and device.
#pragma once

#include "../base/part.hpp"
#include "../base/site.hpp"

#if ENFORCE_DETAIL_HAS_HOST
#include "../report/print.hpp"
#endif

#define ENFORCE_DETAIL_NOT_NULL_TEXT " not to be null"

ENFORCE_DETAIL_BEGIN_PRIVATE
namespace enforce::detail {

template <class T, If<kByValue<T>> = 0>
ENFORCE_DETAIL_ANYWHERE constexpr T operand(T value) {
  return value;
}

template <class T, If<!kByValue<Plain<T>>> = 0>
ENFORCE_DETAIL_ANYWHERE constexpr T&& operand(T&& object) {
  return static_cast<T&&>(object);
}

// As `operand`, but it refuses a string literal, which is what `(condition, "message")` comes to.
template <class T, If<kByValue<T>> = 0>
ENFORCE_DETAIL_ANYWHERE constexpr T tested(T value) {
  return value;
}

template <class T, If<!kByValue<Plain<T>>> = 0>
ENFORCE_DETAIL_ANYWHERE constexpr T&& tested(T&& object) {
  return static_cast<T&&>(object);
}

template <Size kCount>
ENFORCE_DETAIL_ANYWHERE constexpr bool tested(const char (& /*text*/)[kCount]) {
  static_assert(kCount == 0,
                "a string is always true: write ENFORCE(condition, message), with the condition "
                "first and no parentheses round the two");
  return true;
}

#if ENFORCE_DETAIL_HAS_HOST
template <class T>
inline constexpr bool kIsString = __is_class(T) && kConverts<T, std::string_view>;
#else
template <class T>
inline constexpr bool kIsString = false;
template <class T>
inline constexpr bool kIsStatus = false;
#endif

template <class T>
inline constexpr bool kMayBeStatus = kIsEnum<T> && !kIsStatus<T>;

ENFORCE_DETAIL_ANY_TYPE
template <class T, If<!kMayBeStatus<Plain<T>>> = 0>
ENFORCE_DETAIL_ANYWHERE constexpr bool is_false(T&& condition) {
  static_assert(!kIsStatus<Plain<T>>,
                "a GPU status is false on success: check it with ENFORCE_GPU_SUCCESS");
  if constexpr (kIsStatus<Plain<T>>) {
    return false;
  } else {
    return ENFORCE_DETAIL_UNLIKELY(!static_cast<bool>(condition));
  }
}

#define ENFORCE_DETAIL_ENUM_WARNING                                                       \
  "an enum is false when it is 0, which for a status is success: compare it, or give it " \
  "enforce::StatusTraits and check it with ENFORCE_GPU_SUCCESS"

// GCC hides a deprecation in a system header's macro, and find_package makes ours system headers.
// It does show this attribute, for a call that is left in the user's function.
#if !ENFORCE_DETAIL_GNU || defined(__clang__) || ENFORCE_DETAIL_DEVICE_COMPILER
ENFORCE_DETAIL_ANYWHERE constexpr void warn_of_enum() {}
#else
__attribute__((warning(ENFORCE_DETAIL_ENUM_WARNING), cold, noinline)) inline void warn_of_enum() {
  __asm__ volatile("");
}
#endif

template <class T, If<kMayBeStatus<T>> = 0>
[[deprecated(ENFORCE_DETAIL_ENUM_WARNING)]] ENFORCE_DETAIL_ANYWHERE
    ENFORCE_DETAIL_INLINE constexpr bool is_false(T condition) {
  if (static_cast<bool>(condition)) return false;
  warn_of_enum();
  return true;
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
inline constexpr bool kIsInteger = kIsIntegral<T> || (kIsEnum<T> && kConverts<T, int>);

template <class T>
inline constexpr bool kIsNumber = kIsInteger<T> || kIsReal<T>;

template <class Relation, class A, class B>
ENFORCE_DETAIL_ANYWHERE constexpr bool integers_hold(A a, B b) {
  using Common = decltype(a + b);
  if constexpr (kIsSigned<A> && !kIsSigned<Common>) {
    if (a < 0) return Relation::holds(-1, 0);
  }
  if constexpr (kIsSigned<B> && !kIsSigned<Common>) {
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

template <class T, class Other>
ENFORCE_DETAIL_ANYWHERE Part shown(Size side, const T& value, const Other& other) {
  static_cast<void>(side);
  static_cast<void>(other);
  if constexpr (kIsReal<T> && kByValue<T> && kIsNumber<Other> && kByValue<Other>) {
    // 0.1f and 0.1 differ, and only a common precision shows it.
    return kIsSame<T, Other> ? Part(value) : Part(static_cast<double>(value));
  } else if constexpr (kIsSame<T, char>) {
    if (value < '!' || value > '~') return static_cast<int>(value);
    return value;
  } else if constexpr (kIsCString<T>) {
    // Between pointers it is addresses that were compared, and there may be no string to read.
    bool is_text = value != nullptr && (kIsSame<T, const char*> || kIsString<Other>);
    if constexpr (kIsPointer<Other>) is_text = is_text && other == nullptr;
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
ENFORCE_DETAIL_END_PRIVATE
