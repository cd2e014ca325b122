// Compiler attributes and preprocessor helpers.
#pragma once

#if __cplusplus < 201703L
#error "enforce needs C++17 or later"
#endif

#if defined(__CUDACC__) || defined(__HIPCC__)
#define ENFORCE_DETAIL_DEVICE_COMPILER 1
#define ENFORCE_DETAIL_ANYWHERE __attribute__((host)) __attribute__((device))
#else
#define ENFORCE_DETAIL_DEVICE_COMPILER 0
#define ENFORCE_DETAIL_ANYWHERE
#endif

#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__)
#define ENFORCE_DETAIL_DEVICE_PASS 1
#else
#define ENFORCE_DETAIL_DEVICE_PASS 0
#endif

// Before a template for host and device that may be given a host-only type, from host code.
#ifdef __NVCC__
#define ENFORCE_DETAIL_ANY_TYPE _Pragma("nv_exec_check_disable")
#else
#define ENFORCE_DETAIL_ANY_TYPE
#endif

// A kernel is given as many registers as its worst path needs, so failure paths keep their loops.
#if ENFORCE_DETAIL_DEVICE_PASS
#define ENFORCE_DETAIL_ROLLED _Pragma("unroll 1")
#else
#define ENFORCE_DETAIL_ROLLED
#endif

#define ENFORCE_DETAIL_COLD __attribute__((cold, noinline))
#define ENFORCE_DETAIL_INLINE __attribute__((always_inline)) inline
#define ENFORCE_DETAIL_UNLIKELY(condition) (__builtin_expect(static_cast<long>(condition), 0) != 0)

// Exception types are exported, so that they match across shared objects. All else is hidden, so
// that each shared object keeps its own state whatever the compiler and the load order.
#define ENFORCE_DETAIL_EXPORT __attribute__((visibility("default")))
#define ENFORCE_DETAIL_HIDDEN __attribute__((visibility("hidden")))

#define ENFORCE_DETAIL_PASTE_AS_IS(a, b) a##b
#define ENFORCE_DETAIL_PASTE(a, b) ENFORCE_DETAIL_PASTE_AS_IS(a, b)
#define ENFORCE_DETAIL_QUOTE_AS_IS(text) #text
#define ENFORCE_DETAIL_QUOTE(text) ENFORCE_DETAIL_QUOTE_AS_IS(text)

// A local that shadows nothing, even where one check holds another in a lambda.
#define ENFORCE_DETAIL_LOCAL ENFORCE_DETAIL_PASTE(enforce_detail_local_, __COUNTER__)
