// What makes a type a status. The libraries of the catalog have this already.
#pragma once

#include "detail/base/config.hpp"

#if ENFORCE_DETAIL_SUPPORTED

#include "detail/catalog/built_in.hpp"
#include "detail/catalog/facts.hpp"
#include "kinds.hpp"

namespace enforce {
inline namespace v3 {

/// What one status means. The texts are copied as soon as `describe` returns. One that is left out
/// is the kind's.
struct StatusInfo {
  int code = 0;
  const char* name = nullptr;
  Kind kind = Kind::internal;
  const char* summary = nullptr;
  const char* hint = nullptr;
  Recovery recovery = detail::facts_of(kind).recovery;
};

/// Specialise this, before a check uses the type, to give an enum or a struct every status macro.
///
///   template <> struct enforce::StatusTraits<PoolStatus> {
///     static constexpr const char* library = "pool";
///     static constexpr bool succeeded(PoolStatus s) { return s == PoolStatus::ok; }
///     static enforce::StatusInfo describe(PoolStatus s) {
///       return {int(s), "POOL_FULL", enforce::Kind::out_of_memory};
///     }
///   };
template <class T>
struct ENFORCE_DETAIL_HIDDEN StatusTraits : detail::BuiltInTraits<T> {};

}  // namespace v3
}  // namespace enforce

#if ENFORCE_DETAIL_DEFINES
#include "detail/catalog/built_in_impl.hpp"
#endif

#endif
