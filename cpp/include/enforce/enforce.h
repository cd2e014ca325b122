// Checks of GPU statuses for C99 and C++11. They never throw, allocate or call a GPU library.
//
// `library` is a name from the catalog, such as cuda, cublas or hip. A call is evaluated once, and
// a failure is printed to stderr.
#pragma once

// clang-format off
#include "detail/c/hide_macros.h"
#include "detail/c/checks.h"
#include "detail/c/restore_macros.h"
// clang-format on
#include "version.hpp"

/// Aborts, unless the call succeeds.
///
///   ENFORCE_OR_ABORT(cuda, cudaMalloc(&data, bytes));
#define ENFORCE_OR_ABORT(library, ...)                                                       \
  do {                                                                                       \
    if (ENFORCE_DETAIL_C_FAILS(ENFORCE_DETAIL_LIBRARY_##library,                             \
                               ENFORCE_DETAIL_C_SITE(ENFORCE_DETAIL_C_ABORTS, #__VA_ARGS__), \
                               (__VA_ARGS__))) {                                             \
      enforce_detail_abort();                                                                \
    }                                                                                        \
  } while (0)

/// Returns the value from this function, unless the call succeeds. Put a call that has a comma
/// between angle brackets in parentheses. In a void function, leave the value empty.
///
///   ENFORCE_OR_RETURN(cublas, cublasCreate(&handle), -1);
#define ENFORCE_OR_RETURN(library, call, ...)                                                    \
  do {                                                                                           \
    if (ENFORCE_DETAIL_C_FAILS(ENFORCE_DETAIL_LIBRARY_##library,                                 \
                               ENFORCE_DETAIL_C_SITE(ENFORCE_DETAIL_C_LEAVES, #call), (call))) { \
      return __VA_ARGS__;                                                                        \
    }                                                                                            \
  } while (0)

/// Jumps to the label, unless the call succeeds.
///
///   ENFORCE_OR_GOTO(nccl, ncclCommCount(comm, &count), cleanup);
#define ENFORCE_OR_GOTO(library, call, label)                                                    \
  do {                                                                                           \
    if (ENFORCE_DETAIL_C_FAILS(ENFORCE_DETAIL_LIBRARY_##library,                                 \
                               ENFORCE_DETAIL_C_SITE(ENFORCE_DETAIL_C_LEAVES, #call), (call))) { \
      goto label;                                                                                \
    }                                                                                            \
  } while (0)

/// The call's own status. It prints a failure, and changes nothing else. "Not ready" is an answer,
/// and is not printed.
///
///   status = ENFORCE_OR_LOG(cuda, cudaFree(data));
#define ENFORCE_OR_LOG(library, ...)                                                     \
  ENFORCE_DETAIL_C_LOGGED(ENFORCE_DETAIL_LIBRARY_##library,                              \
                          ENFORCE_DETAIL_C_SITE(ENFORCE_DETAIL_C_GOES_ON, #__VA_ARGS__), \
                          (__VA_ARGS__))

/// The enforce_status of a status or its number. It prints nothing.
///
///   puts(ENFORCE_DESCRIBE(cuda, 2).summary);
#define ENFORCE_DESCRIBE(library, ...) \
  enforce_detail_describe(ENFORCE_DETAIL_LIBRARY_##library, ENFORCE_DETAIL_C_INT((__VA_ARGS__)))
