// What differs between compilers. There are two dialects: GNU's, and standard C++17 with the few
// additions that MSVC documents. Both have __builtin_FUNCTION, __builtin_addressof and __is_enum.
#pragma once

#ifndef ENFORCE_DETAIL_GNU
#if defined(__GNUC__) || defined(__clang__) || defined(__CUDACC_RTC__)
#define ENFORCE_DETAIL_GNU 1
#else
#define ENFORCE_DETAIL_GNU 0
#endif
#endif

// MSVC keeps __cplusplus at 1998 unless it is asked.
#ifdef _MSVC_LANG
#define ENFORCE_DETAIL_STANDARD _MSVC_LANG
#elif defined(__cplusplus)
#define ENFORCE_DETAIL_STANDARD __cplusplus
#else
#define ENFORCE_DETAIL_STANDARD 0
#endif

#if ENFORCE_DETAIL_GNU

#define ENFORCE_DETAIL_RARE __attribute__((cold))
#define ENFORCE_DETAIL_NO_INLINE __attribute__((noinline))
#define ENFORCE_DETAIL_INLINE __attribute__((always_inline)) inline
#define ENFORCE_DETAIL_TAGGED(tag) __attribute__((abi_tag(tag)))
#define ENFORCE_DETAIL_HOST_AND_DEVICE __attribute__((host)) __attribute__((device))
#define ENFORCE_DETAIL_UNLIKELY(condition) (__builtin_expect(static_cast<long>(condition), 0) != 0)
#define ENFORCE_DETAIL_UNREACHABLE() __builtin_unreachable()
#define ENFORCE_DETAIL_MEMCPY __builtin_memcpy  // a kernel may have no other

// A function template's signature ends in "[with T = name]" or "[T = name]".
#define ENFORCE_DETAIL_SIGNATURE __PRETTY_FUNCTION__
#define ENFORCE_DETAIL_AROUND_TYPE(function) {"T = ", "]"}

#else

#define ENFORCE_DETAIL_RARE
#define ENFORCE_DETAIL_NO_INLINE __declspec(noinline)
#define ENFORCE_DETAIL_INLINE __forceinline
#define ENFORCE_DETAIL_TAGGED(tag)
#define ENFORCE_DETAIL_HOST_AND_DEVICE __host__ __device__
#define ENFORCE_DETAIL_UNLIKELY(condition) (static_cast<bool>(condition))
#define ENFORCE_DETAIL_UNREACHABLE() __assume(false)
#define ENFORCE_DETAIL_MEMCPY memcpy

// MSVC's ends in "function<name>(void)".
#ifdef __clang__
#define ENFORCE_DETAIL_SIGNATURE __PRETTY_FUNCTION__
#define ENFORCE_DETAIL_AROUND_TYPE(function) {"T = ", "]"}
#else
#define ENFORCE_DETAIL_SIGNATURE __FUNCSIG__
#define ENFORCE_DETAIL_AROUND_TYPE(function) {#function "<", ">"}
#endif

#endif

// Exception types are exported, so that they match across shared objects. All else is private, so
// that each shared object keeps its own state whatever the compiler and the load order. Windows
// does both unasked, and has no variable that a program shares with its libraries.
#if ENFORCE_DETAIL_GNU && !defined(_WIN32) && !defined(__CUDACC_RTC__)

#define ENFORCE_DETAIL_EXPORT __attribute__((visibility("default")))
#define ENFORCE_DETAIL_HIDDEN __attribute__((visibility("hidden")))
#define ENFORCE_DETAIL_BEGIN_PRIVATE _Pragma("GCC visibility push(hidden)")
#define ENFORCE_DETAIL_END_PRIVATE _Pragma("GCC visibility pop")
// Weak, since GCC keeps a library with an exported inline variable from unloading.
#define ENFORCE_DETAIL_SHARED __attribute__((weak)) ENFORCE_DETAIL_EXPORT
#define ENFORCE_DETAIL_SHARED_IN_THREAD ENFORCE_DETAIL_SHARED __thread

#else

#define ENFORCE_DETAIL_EXPORT
#define ENFORCE_DETAIL_HIDDEN
#define ENFORCE_DETAIL_SHARED inline
#define ENFORCE_DETAIL_SHARED_IN_THREAD inline thread_local

#if ENFORCE_DETAIL_GNU
#define ENFORCE_DETAIL_BEGIN_PRIVATE
#define ENFORCE_DETAIL_END_PRIVATE
#else
// MSVC warns of standard C functions (4996), and of code after an `if constexpr` returns (4702).
#define ENFORCE_DETAIL_BEGIN_PRIVATE __pragma(warning(push)) __pragma(warning(disable : 4702 4996))
#define ENFORCE_DETAIL_END_PRIVATE __pragma(warning(pop))
#endif

#endif

// MSVC's traditional preprocessor hands __VA_ARGS__ on as one argument. So wherever a macro must
// split them, its call stands in this, which has it read again.
#define ENFORCE_DETAIL_SPLIT(call) call
