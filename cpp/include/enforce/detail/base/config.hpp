// What is being compiled and how, and preprocessor helpers.
#pragma once

#include "../../version.hpp"
#include "../platform/compiler.hpp"

// Each public header is empty if this is 0, so that the message is the only error.
#if ENFORCE_DETAIL_STANDARD >= 201703L
#define ENFORCE_DETAIL_SUPPORTED 1
#else
#define ENFORCE_DETAIL_SUPPORTED 0
#error \
    "enforce needs C++17 or later: compile this file as C++, with -std=c++17, or include <enforce/enforce.h>"
#endif

#if defined(__CUDACC_RTC__) || defined(__HIPCC_RTC__)
#define ENFORCE_DETAIL_HAS_HOST 0
#else
#define ENFORCE_DETAIL_HAS_HOST 1
#endif

#if !ENFORCE_DETAIL_HAS_HOST
#define ENFORCE_DETAIL_DEVICE_COMPILER 1
#define ENFORCE_DETAIL_ANYWHERE __device__
#elif defined(__CUDACC__) || defined(__HIPCC__)
#define ENFORCE_DETAIL_DEVICE_COMPILER 1
#define ENFORCE_DETAIL_ANYWHERE ENFORCE_DETAIL_HOST_AND_DEVICE
#else
#define ENFORCE_DETAIL_DEVICE_COMPILER 0
#define ENFORCE_DETAIL_ANYWHERE
#endif

#if defined(__CUDA_ARCH__) || defined(__HIP_DEVICE_COMPILE__) || !ENFORCE_DETAIL_HAS_HOST
#define ENFORCE_DETAIL_DEVICE_PASS 1
#else
#define ENFORCE_DETAIL_DEVICE_PASS 0
#endif

// Before a template for host and device that may be given a host-only type, from host code.
#if defined(__NVCC__) && ENFORCE_DETAIL_HAS_HOST
#define ENFORCE_DETAIL_ANY_TYPE _Pragma("nv_exec_check_disable")
#else
#define ENFORCE_DETAIL_ANY_TYPE
#endif

// A kernel is given as many registers as its worst path needs, so failure paths keep their loops.
#if defined(__CUDA_ARCH__) || (ENFORCE_DETAIL_DEVICE_PASS && defined(__clang__))
#define ENFORCE_DETAIL_ROLLED _Pragma("unroll 1")
#define ENFORCE_DETAIL_UNROLLED _Pragma("unroll")
#else
#define ENFORCE_DETAIL_ROLLED
#define ENFORCE_DETAIL_UNROLLED
#endif

#if defined(__cpp_exceptions) && !ENFORCE_DETAIL_DEVICE_PASS
#define ENFORCE_DETAIL_TRY try
#define ENFORCE_DETAIL_CATCH catch (...)
#else
#define ENFORCE_DETAIL_TRY if (true)
#define ENFORCE_DETAIL_CATCH else
#endif

// The linker keeps one copy of an inline function. A copy built with -fno-exceptions can neither
// throw nor clean up, so it gets a name of its own. Every function that an exception may cross is
// therefore BY_MODE, COLD, INLINE or API.
#ifdef __cpp_exceptions
#define ENFORCE_DETAIL_BY_MODE
#else
#define ENFORCE_DETAIL_BY_MODE ENFORCE_DETAIL_TAGGED("no_exceptions")
#endif
#define ENFORCE_DETAIL_OUT_OF_LINE ENFORCE_DETAIL_RARE ENFORCE_DETAIL_NO_INLINE
#define ENFORCE_DETAIL_COLD ENFORCE_DETAIL_OUT_OF_LINE ENFORCE_DETAIL_BY_MODE

// A function of the error path. The header that declares it ends by including the one that defines
// it, if ENFORCE_DETAIL_DEFINES. A device pass never does: it emits no host code.
#ifdef ENFORCE_SEPARATE_COMPILATION
#define ENFORCE_DETAIL_DEFINES 0
#define ENFORCE_DETAIL_API ENFORCE_DETAIL_RARE ENFORCE_DETAIL_EXPORT
#define ENFORCE_DETAIL_WARM_API ENFORCE_DETAIL_EXPORT
#define ENFORCE_DETAIL_IS_SEPARATE
#elif ENFORCE_DETAIL_DEVICE_PASS
#define ENFORCE_DETAIL_DEFINES 0
#define ENFORCE_DETAIL_API
#define ENFORCE_DETAIL_WARM_API
#else
#define ENFORCE_DETAIL_DEFINES 1
#define ENFORCE_DETAIL_API ENFORCE_DETAIL_RARE ENFORCE_DETAIL_BY_MODE inline
#define ENFORCE_DETAIL_WARM_API ENFORCE_DETAIL_BY_MODE inline
#endif

#define ENFORCE_DETAIL_PASTE_AS_IS(a, b) a##b
#define ENFORCE_DETAIL_PASTE(a, b) ENFORCE_DETAIL_PASTE_AS_IS(a, b)
#define ENFORCE_DETAIL_QUOTE_AS_IS(text) #text
#define ENFORCE_DETAIL_QUOTE(text) ENFORCE_DETAIL_QUOTE_AS_IS(text)

// A local that shadows nothing, even where one check holds another in a lambda.
#define ENFORCE_DETAIL_LOCAL ENFORCE_DETAIL_PASTE(enforce_detail_local_, __COUNTER__)

// `name` with ALONE after it if there is one argument, and with WITH_MORE if there are more.
#define ENFORCE_DETAIL_BY_COUNT(name, ...) \
  ENFORCE_DETAIL_PASTE(                    \
      name, ENFORCE_DETAIL_SPLIT(ENFORCE_DETAIL_PROBE(__VA_ARGS__, ENFORCE_DETAIL_NO_MORE, )))
#define ENFORCE_DETAIL_PROBE(first, second, ...) ENFORCE_DETAIL_SECOND(second(), _WITH_MORE, )
#define ENFORCE_DETAIL_NO_MORE() ~, _ALONE
#define ENFORCE_DETAIL_SECOND(...) ENFORCE_DETAIL_SPLIT(ENFORCE_DETAIL_SECOND_AS_IS(__VA_ARGS__))
#define ENFORCE_DETAIL_SECOND_AS_IS(first, second, ...) second

#if ENFORCE_DETAIL_SUPPORTED
// The number changes with the layout of any type, which keeps two releases' symbols apart.
// Elsewhere `namespace enforce::detail` reopens this one.
namespace enforce {
inline namespace v3 {
namespace detail {}
}  // namespace v3
}  // namespace enforce
#endif
