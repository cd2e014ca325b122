// From a call's result, whatever its type, to a report.
#pragma once

#include "report.h"

#if ENFORCE_DETAIL_C_ON_HOST

ENFORCE_DETAIL_C_FUNCTION int enforce_detail_fails(const char* table, const char* site,
                                                   const char* function, int code) {
  return code != 0 && enforce_detail_report(table, code, site, function, "");
}

// cuFile's calls return a struct of its own status and the driver's.
ENFORCE_DETAIL_C_FUNCTION int enforce_detail_pair_fails(const char* table, const char* site,
                                                        const char* function, const void* pair) {
  const char* row[ENFORCE_DETAIL_FIELDS];
  int codes[2];
  ENFORCE_DETAIL_C_STANDARD(memcpy)(codes, pair, sizeof codes);
  if (codes[0] == 0) return 0;
  enforce_detail_find(table, codes[0], row);
  if (*row[ENFORCE_DETAIL_FIELD_ROLE] != ENFORCE_DETAIL_ROLE_WRAPPER || codes[1] == 0) {
    return enforce_detail_fails(table, site, function, codes[0]);
  }
  return enforce_detail_report(ENFORCE_DETAIL_LIBRARY_cuda_driver, codes[1], site, function,
                               row[ENFORCE_DETAIL_FIELD_NAME]);
}

ENFORCE_DETAIL_C_FUNCTION enforce_status enforce_detail_describe(const char* table, int code) {
  const char* row[ENFORCE_DETAIL_FIELDS];
  enforce_status status;
  enforce_detail_find(table, code, row);
  status.name = row[ENFORCE_DETAIL_FIELD_NAME];
  status.summary = row[ENFORCE_DETAIL_FIELD_SUMMARY];
  status.hint = row[ENFORCE_DETAIL_FIELD_HINT];
  status.kind = row[ENFORCE_DETAIL_FIELD_KIND];
  status.recovery = row[ENFORCE_DETAIL_FIELD_RECOVERY];
  return status;
}

ENFORCE_DETAIL_C_NO_RETURN ENFORCE_DETAIL_C_FUNCTION void enforce_detail_abort(void) {
  ENFORCE_DETAIL_C_STDIO(fflush)(ENFORCE_DETAIL_C_STDERR);
  ENFORCE_DETAIL_C_STANDARD(abort)();
}

#else

// A kernel has no stderr, so there a failure is only acted on.
ENFORCE_DETAIL_C_FUNCTION int enforce_detail_fails(const char*, const char*, const char*,
                                                   int code) {
  return code != 0;
}

ENFORCE_DETAIL_C_FUNCTION int enforce_detail_pair_fails(const char*, const char*, const char*,
                                                        const void* pair) {
  return *static_cast<const int*>(pair) != 0;
}

enforce_status enforce_detail_describe(const char* table, int code);

ENFORCE_DETAIL_C_FUNCTION void enforce_detail_abort() {
#if defined(__NVCC__) || defined(__CUDACC_RTC__)
  asm volatile("trap;");
#else
  __builtin_trap();
#endif
}

#endif

#if defined(__cplusplus)

// This header may be included inside extern "C".
extern "C++" {
// What a macro names has our prefix, since the user's own macros are in force there.
namespace enforce_detail {

template <class T>
ENFORCE_DETAIL_C_FUNCTION auto enforce_fails(const char* table, const char* site,
                                             const char* function, T status)
    -> decltype(static_cast<int>(status) != 0) {
  return enforce_detail_fails(table, site, function, static_cast<int>(status)) != 0;
}

template <class T>
ENFORCE_DETAIL_C_FUNCTION auto enforce_fails(const char* table, const char* site,
                                             const char* function, T status)
    -> decltype(status.cu_err != 0) {
  return enforce_detail_pair_fails(table, site, function, &status) != 0;
}

// A member may be left unused, even if its type is [[nodiscard]], as HIP's is.
template <class T>
struct Logged {
  T enforce_value;
};

template <class T>
ENFORCE_DETAIL_C_FUNCTION Logged<T> enforce_logged(const char* table, const char* site,
                                                   const char* function, T status) {
  enforce_detail::enforce_fails(table, site, function, status);
  return {status};
}

}  // namespace enforce_detail
}

#define ENFORCE_DETAIL_C_INT(status) static_cast<int> status
#define ENFORCE_DETAIL_C_FAILS(table, site, call) \
  ::enforce_detail::enforce_fails(table, site, __builtin_FUNCTION(), call)
#define ENFORCE_DETAIL_C_LOGGED(table, site, call) \
  ::enforce_detail::enforce_logged(table, site, __builtin_FUNCTION(), call).enforce_value

#elif defined(__GNUC__)

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names, or have their parentheses
#define ENFORCE_DETAIL_C_INT(status) ((int)status)
#define ENFORCE_DETAIL_C_FAILS(table, site, call) \
  ENFORCE_DETAIL_C_WITH(ENFORCE_DETAIL_C_LOCAL, table, site, call, ENFORCE_DETAIL_C_NOTHING)
#define ENFORCE_DETAIL_C_LOGGED(table, site, call) \
  ENFORCE_DETAIL_C_WITH(ENFORCE_DETAIL_C_LOCAL, table, site, call, ENFORCE_DETAIL_C_STATUS)

// A local that shadows nothing, even where one check holds another.
#define ENFORCE_DETAIL_C_LOCAL ENFORCE_DETAIL_C_PASTE(enforce_detail_status_, __COUNTER__)
#define ENFORCE_DETAIL_C_NOTHING(status)
#define ENFORCE_DETAIL_C_STATUS(status) status;
#define ENFORCE_DETAIL_C_IS_PAIR(status) \
  (__builtin_classify_type(status) == 12 /* a struct */ && sizeof status == 2 * sizeof(int))

#define ENFORCE_DETAIL_C_WITH(status, table, site, call, last)                                     \
  __extension__({                                                                                  \
    __auto_type status = call;                                                                     \
    __builtin_choose_expr(ENFORCE_DETAIL_C_IS_PAIR(status),                                        \
                          enforce_detail_pair_fails(table, site, __func__, &status),               \
                          enforce_detail_fails(table, site, __func__,                              \
                                               (int)__builtin_choose_expr(                         \
                                                   ENFORCE_DETAIL_C_IS_PAIR(status), 0, status))); \
    last(status)                                                                                   \
  })
// NOLINTEND(bugprone-macro-parentheses)

#else

// Standard C, as for MSVC, where every enum is an int.
ENFORCE_DETAIL_C_FUNCTION int enforce_detail_logged(const char* table, const char* site,
                                                    const char* function, int code) {
  enforce_detail_fails(table, site, function, code);
  return code;
}

#define ENFORCE_DETAIL_C_INT(status) ((int)status)
#define ENFORCE_DETAIL_C_FAILS(table, site, call) \
  enforce_detail_fails(table, site, __func__, (int)call)
#define ENFORCE_DETAIL_C_LOGGED(table, site, call) \
  enforce_detail_logged(table, site, __func__, (int)call)

#endif
