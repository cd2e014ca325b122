// The few type traits that device checks need. NVRTC and hipRTC have no <type_traits>.
#pragma once

#include "config.hpp"

namespace enforce::detail {

using Size = decltype(sizeof 0);
using Bits = unsigned long long;

template <class A, class B>
inline constexpr bool kIsSame = false;
template <class T>
inline constexpr bool kIsSame<T, T> = true;

template <class T, class... Types>
inline constexpr bool kIsAnyOf = (kIsSame<T, Types> || ...);

template <bool kCondition>
struct Requirement {};
template <>
struct Requirement<true> {
  using Met = int;
};
template <bool kCondition>
using If = typename Requirement<kCondition>::Met;

// What an argument of type T is once it is passed by value. A class need not be copyable.
template <class T>
struct Decay {
  using Type = T;
};
template <class T>
struct Decay<const T> : Decay<T> {};
template <class T>
struct Decay<volatile T> : Decay<T> {};
template <class T>
struct Decay<const volatile T> : Decay<T> {};

template <class T>
struct Passed : Decay<T> {};
template <class T>
struct Passed<T&> : Passed<T> {};
template <class T>
struct Passed<T[]> : Decay<T*> {};
template <class T, Size kCount>
struct Passed<T[kCount]> : Decay<T*> {};
template <class Result, class... Arguments>
struct Passed<Result(Arguments...)> : Decay<Result (*)(Arguments...)> {};
template <class Result, class... Arguments>
struct Passed<Result(Arguments...) noexcept> : Decay<Result (*)(Arguments...)> {};
template <class T>
using Plain = typename Passed<T>::Type;

template <class T>
inline constexpr bool kIsPointer = false;
template <class T>
inline constexpr bool kIsPointer<T*> = true;

template <class T>
inline constexpr bool kIsReal = kIsAnyOf<T, float, double, long double>;

template <class T>
inline constexpr bool kIsIntegral =
    kIsAnyOf<T, bool, char, signed char, unsigned char, wchar_t, char16_t, char32_t, short,
             unsigned short, int, unsigned, long, unsigned long, long long, unsigned long long>;
#ifdef __cpp_char8_t
template <>
inline constexpr bool kIsIntegral<char8_t> = true;
#endif
#if defined(__SIZEOF_INT128__) && ENFORCE_DETAIL_HAS_HOST
template <>
inline constexpr bool kIsIntegral<__int128_t> = true;
template <>
inline constexpr bool kIsIntegral<__uint128_t> = true;
#endif

template <class T>
inline constexpr bool kIsEnum = __is_enum(T);

template <class Integer>
inline constexpr bool kIsSigned = static_cast<Integer>(-1) < static_cast<Integer>(1);

template <class T>
ENFORCE_DETAIL_ANYWHERE const T& any_value();

template <class To>
ENFORCE_DETAIL_ANYWHERE void accept(To);

template <class From, class To, class = void>
inline constexpr bool kConverts = false;
template <class From, class To>
inline constexpr bool kConverts<From, To, decltype(detail::accept<To>(any_value<From>()))> = true;

}  // namespace enforce::detail
