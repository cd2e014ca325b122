// The checks that work in kernels. Under NVRTC and hipRTC this includes no other library's header.
//
// Checks stay on under NDEBUG. Each operand is evaluated once. `parts` are values to print,
// evaluated only on failure, and the first may be an enforce::Kind to throw in place of the usual.
#pragma once

#include "detail/base/config.hpp"

#if ENFORCE_DETAIL_SUPPORTED

#include "detail/checks/preconditions.hpp"

/// Throws PreconditionError unless the condition holds. In a kernel, prints and stops it.
///
///   ENFORCE(rows % 4 == 0, "rows is ", rows);
#define ENFORCE(...)                                                             \
  ENFORCE_DETAIL_SPLIT(ENFORCE_DETAIL_UNLESS(is_false, tested, precondition, "", \
                                             ENFORCE_DETAIL_SITE(#__VA_ARGS__), __VA_ARGS__, ))

/// Throws InvalidArgumentError, with both values, unless `a == b`. Integers compare by their true
/// values, whatever their signs. In a kernel, prints and stops it.
///
///   ENFORCE_EQ(a, b, "for layer ", index);
#define ENFORCE_EQ(...) ENFORCE_DETAIL_COMPARE(Equal, #__VA_ARGS__, __VA_ARGS__, )
/// As ENFORCE_EQ, but throws InvalidArgumentError unless `a != b`.
#define ENFORCE_NE(...) ENFORCE_DETAIL_COMPARE(NotEqual, #__VA_ARGS__, __VA_ARGS__, )
/// As ENFORCE_EQ, but throws InvalidArgumentError unless `a < b`.
#define ENFORCE_LT(...) ENFORCE_DETAIL_COMPARE(Less, #__VA_ARGS__, __VA_ARGS__, )
/// As ENFORCE_EQ, but throws InvalidArgumentError unless `a <= b`.
#define ENFORCE_LE(...) ENFORCE_DETAIL_COMPARE(LessOrEqual, #__VA_ARGS__, __VA_ARGS__, )
/// As ENFORCE_EQ, but throws InvalidArgumentError unless `a > b`.
#define ENFORCE_GT(...) ENFORCE_DETAIL_COMPARE(Greater, #__VA_ARGS__, __VA_ARGS__, )
/// As ENFORCE_EQ, but throws InvalidArgumentError unless `a >= b`.
#define ENFORCE_GE(...) ENFORCE_DETAIL_COMPARE(GreaterOrEqual, #__VA_ARGS__, __VA_ARGS__, )

/// Throws NotFoundError if a raw or smart pointer is null. In a kernel, prints and stops it.
///
///   ENFORCE_NOT_NULL(weights, "call load() first");
#define ENFORCE_NOT_NULL(...)                                              \
  ENFORCE_DETAIL_SPLIT(ENFORCE_DETAIL_UNLESS(is_null, operand, not_found,  \
                                             ENFORCE_DETAIL_NOT_NULL_TEXT, \
                                             ENFORCE_DETAIL_SITE(#__VA_ARGS__), __VA_ARGS__, ))

/// A reference to what a pointer or std::optional holds. Throws NotFoundError if it holds nothing.
/// In a kernel it takes a raw pointer, and prints and stops.
///
///   Plan& plan = ENFORCE_DEREF(find_plan(shape), "for shape ", shape);
#define ENFORCE_DEREF(...) \
  ENFORCE_DETAIL_SPLIT(ENFORCE_DETAIL_DEREF(ENFORCE_DETAIL_SITE(#__VA_ARGS__), __VA_ARGS__, ))

/// Throws the error of any kind. In a kernel, prints and stops it.
///
///   ENFORCE_THROW(enforce::Kind::out_of_memory, "the pool has no block of ", bytes, " bytes");
#define ENFORCE_THROW(...) \
  ENFORCE_DETAIL_SPLIT(ENFORCE_DETAIL_THROW(ENFORCE_DETAIL_SITE(""), __VA_ARGS__, ))

/// In a kernel: whether the condition holds. A failure is recorded and the kernel goes on, to be
/// thrown by the next ENFORCE_STREAM_SUCCESS. On the host it throws at once, as ENFORCE does.
///
///   if (!ENFORCE_SOFT(i < n, enforce::Kind::out_of_range, "index ", i)) return;
#define ENFORCE_SOFT(...) \
  ENFORCE_DETAIL_SPLIT(ENFORCE_DETAIL_SOFT(ENFORCE_DETAIL_SITE(#__VA_ARGS__), __VA_ARGS__, ))

// Each macro above adds a comma, so that `...` below is never missing. Braces accept it.

#define ENFORCE_DETAIL_PARTS(...) ::enforce::detail::parts_of({__VA_ARGS__})

#define ENFORCE_DETAIL_UNLESS(test, pass, kind, ending, site, value, ...) \
  do {                                                                    \
    if (::enforce::detail::test(::enforce::detail::pass(value))) {        \
      ::enforce::detail::fail(site, ::enforce::Kind::kind, ending,        \
                              ENFORCE_DETAIL_PARTS(__VA_ARGS__));         \
    }                                                                     \
  } while (false)

#define ENFORCE_DETAIL_COMPARE(Relation, text, ...)                              \
  ENFORCE_DETAIL_SPLIT(ENFORCE_DETAIL_COMPARE_AS(ENFORCE_DETAIL_LOCAL, Relation, \
                                                 ENFORCE_DETAIL_SITE(text), __VA_ARGS__))

#define ENFORCE_DETAIL_COMPARE_AS(outcome, Relation, site, a, b, ...)             \
  do {                                                                            \
    const auto outcome = ::enforce::detail::compare<::enforce::detail::Relation>( \
        ::enforce::detail::operand(a), ::enforce::detail::operand(b));            \
    if (outcome.has_failed) {                                                     \
      ::enforce::detail::fail(site, outcome, ENFORCE_DETAIL_PARTS(__VA_ARGS__));  \
    }                                                                             \
  } while (false)

#if !ENFORCE_DETAIL_GNU || defined(__CUDACC_RTC__)  // these have no `a ?: b`
#define ENFORCE_DETAIL_DEREF(site, pointer, ...)                                      \
  ::enforce::detail::referent(                                                        \
      [&](auto* enforce_detail_target, ::enforce::detail::Site enforce_detail_site) { \
        if (enforce_detail_target == nullptr) {                                       \
          enforce_detail_target = ::enforce::detail::MissingTarget{                   \
              enforce_detail_site, ENFORCE_DETAIL_PARTS(__VA_ARGS__)};                \
        }                                                                             \
        return enforce_detail_target;                                                 \
      }(::enforce::detail::target_of(pointer), site))
#else
// `a ?: b` evaluates the pointer once and the parts lazily, and keeps a temporary alive.
#define ENFORCE_DETAIL_DEREF(site, pointer, ...) \
  ::enforce::detail::referent(__extension__(     \
      ::enforce::detail::target_of(pointer)      \
          ?: ::enforce::detail::MissingTarget{site, ENFORCE_DETAIL_PARTS(__VA_ARGS__)}))
#endif

#define ENFORCE_DETAIL_THROW(site, kind, ...) \
  ::enforce::detail::fail(site, kind, nullptr, ENFORCE_DETAIL_PARTS(__VA_ARGS__))

#define ENFORCE_DETAIL_SOFT(site, condition, ...)                           \
  ::enforce::detail::as_result(                                             \
      !::enforce::detail::is_false(::enforce::detail::tested(condition)) || \
      ::enforce::detail::fail_softly<ENFORCE_DETAIL_THIS_UNIT>(site,        \
                                                               ENFORCE_DETAIL_PARTS(__VA_ARGS__)))

#endif
