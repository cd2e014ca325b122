// Checks of GPU statuses. This header defines no macro named ENFORCE, for projects that have one.
//
// A call is evaluated once. `parts` are values to print, evaluated only on failure. Put a call that
// has a comma between angle brackets in parentheses.
#pragma once

#include "detail/checks/status_checks.hpp"
#include "detail/checks/stream_checks.hpp"
#include "retry.hpp"

/// Throws the GpuError of the status's kind, unless the call succeeds.
///
///   ENFORCE_GPU_SUCCESS(cudaMalloc(&data, bytes), "for layer ", index);
#define ENFORCE_GPU_SUCCESS(...) \
  ENFORCE_DETAIL_GPU_SUCCESS(ENFORCE_DETAIL_LOCAL, ENFORCE_DETAIL_PACK(#__VA_ARGS__), __VA_ARGS__, )

/// Whether the call succeeded. A failure goes to the warning handler. Never throws.
///
///   ~Buffer() { ENFORCE_GPU_WARN(cudaFree(data_)); }
#define ENFORCE_GPU_WARN(...) \
  ENFORCE_DETAIL_GPU_WARN(ENFORCE_DETAIL_LOCAL, ENFORCE_DETAIL_SITE(#__VA_ARGS__), __VA_ARGS__, )

/// True when the work is done, false while it runs. Throws a GpuError on any other status.
///
///   while (!ENFORCE_GPU_READY(cudaEventQuery(event))) do_other_work();
#define ENFORCE_GPU_READY(...) \
  ::enforce::detail::is_ready(ENFORCE_DETAIL_SITE(#__VA_ARGS__), (__VA_ARGS__))

/// True on success, false for one of the statuses given. Throws a GpuError on any other.
///
///   ENFORCE_GPU_ALLOW(cudaDeviceEnablePeerAccess(peer, 0), cudaErrorPeerAccessAlreadyEnabled);
#define ENFORCE_GPU_ALLOW(...) \
  ::enforce::detail::allow(ENFORCE_DETAIL_SITE(#__VA_ARGS__), __VA_ARGS__)

/// Repeats the call while its failure is retryable, as an optional RetryPolicy says. Then throws
/// the last GpuError.
///
///   ENFORCE_GPU_RETRY(cudaMalloc(&data, bytes), policy);
#define ENFORCE_GPU_RETRY(...) \
  ENFORCE_DETAIL_GPU_RETRY(ENFORCE_DETAIL_LOCAL, ENFORCE_DETAIL_SITE(#__VA_ARGS__), __VA_ARGS__, )

/// Throws a GpuError if the launch before it was refused. With ENFORCE_SYNC=1 it then acts as
/// ENFORCE_STREAM_SUCCESS, on the stream if one is given and on the default stream if not.
///
///   scale<<<blocks, threads, 0, stream>>>(data);
///   ENFORCE_LAUNCH_SUCCESS("scale", stream);
#define ENFORCE_LAUNCH_SUCCESS(...) \
  ENFORCE_DETAIL_LAUNCH(ENFORCE_DETAIL_LOCAL, ENFORCE_DETAIL_SITE(#__VA_ARGS__), __VA_ARGS__, )

/// Waits for the stream, then throws a fault or a failed ENFORCE_SOFT. Does nothing while the
/// stream is being captured.
///
///   ENFORCE_STREAM_SUCCESS(stream);
#define ENFORCE_STREAM_SUCCESS(...)                                                          \
  ::enforce::detail::check_stream<ENFORCE_DETAIL_RUNTIME>(ENFORCE_DETAIL_SITE(#__VA_ARGS__), \
                                                          __VA_ARGS__)

// Each macro above adds a comma, so that `...` below is never missing. Braces accept it.

// The commonest site has no parts. It gets the plainest call, which is the quickest to compile.
#define ENFORCE_DETAIL_GPU_SUCCESS(status, packed, call, ...)                                     \
  do {                                                                                            \
    const auto status = (call);                                                                   \
    if constexpr (sizeof(#__VA_ARGS__) == 1) {                                                    \
      if (::enforce::detail::code_of(status) != 0) {                                              \
        ::enforce::detail::throw_if_failed(status, packed, __builtin_FUNCTION());                 \
      }                                                                                           \
    } else if (::enforce::detail::has_failed(status)) {                                           \
      ::enforce::detail::failure_of(status).raise({packed, __builtin_FUNCTION()}, {__VA_ARGS__}); \
    }                                                                                             \
  } while (false)

#define ENFORCE_DETAIL_GPU_WARN(status, site, call, ...)                            \
  __extension__({                                                                   \
    const auto status = (call);                                                     \
    if (::enforce::detail::has_failed(status)) {                                    \
      ENFORCE_DETAIL_WARN(::enforce::detail::failure_of(status), site, __VA_ARGS__) \
    }                                                                               \
    ::enforce::detail::as_result(!::enforce::detail::has_failed(status));           \
  })

// Evaluating a part may throw, and the warning is then given without the parts.
#define ENFORCE_DETAIL_TRY_WARN(failure, site, ...) \
  try {                                             \
    (failure).warn(site, {__VA_ARGS__});            \
  } catch (...) {                                   \
    (failure).warn(site, {});                       \
  }

// nvcc allows no try block in a statement expression, and clang no structured binding in a lambda.
#ifdef __NVCC__
#define ENFORCE_DETAIL_WARN(failure, site, ...)                                       \
  [&](auto enforce_detail_failure, auto enforce_detail_site) {                        \
    ENFORCE_DETAIL_TRY_WARN(enforce_detail_failure, enforce_detail_site, __VA_ARGS__) \
  }(failure, site);
#else
#define ENFORCE_DETAIL_WARN ENFORCE_DETAIL_TRY_WARN
#endif

#define ENFORCE_DETAIL_GPU_RETRY(retrier, site, call, ...) \
  do {                                                     \
    ::enforce::detail::Retrier retrier{site, __VA_ARGS__}; \
    while (retrier.goes_on(call)) {                        \
    }                                                      \
  } while (false)

#define ENFORCE_DETAIL_LAUNCH(launch, site, name, ...)                           \
  do {                                                                           \
    const ::enforce::detail::Launch<ENFORCE_DETAIL_RUNTIME> launch{__VA_ARGS__}; \
    if (launch.has_failed()) launch.raise(site, name);                           \
  } while (false)
