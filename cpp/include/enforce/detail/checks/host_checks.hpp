// What a failed precondition does on the host.
#pragma once

#include "compare.hpp"
#include "status_checks.hpp"

ENFORCE_DETAIL_BEGIN_PRIVATE
namespace enforce::detail {

// "Expected", the macro's first argument, and `ending`. With no ending, only the parts.
ENFORCE_DETAIL_API Error unmet_error(Site site, Kind usual, const char* ending,
                                     Parts parts) noexcept;
ENFORCE_DETAIL_API Error mismatch_error(Site site, Comparison failed, Parts parts) noexcept;
// The types are given by signature_with. `held` is null for nothing.
ENFORCE_DETAIL_API Error not_held_error(Site site, int argument, Kind usual, const char* wanted,
                                        const char* held, Parts parts) noexcept;
ENFORCE_DETAIL_API void warn_of_null(Site site, Kind kind, Message message) noexcept;

[[noreturn]] ENFORCE_DETAIL_COLD inline void fail_unmet(Site site, Kind usual, const char* ending,
                                                        Parts parts) {
  fail_with(unmet_error(site, usual, ending, parts));
}

[[noreturn]] ENFORCE_DETAIL_COLD inline void fail_mismatch(Site site, Comparison failed,
                                                           Parts parts) {
  fail_with(mismatch_error(site, failed, parts));
}

// Stands for Message where ENFORCE_WARN_NOT_NULL joins its parts, which may start with a kind.
struct NullWarning {
  Message message;
  Kind kind = Kind::not_found;

  void take(Parts parts) noexcept {
    kind = parts.take_kind(kind);
    message.take(parts);
  }
  void lose() noexcept { message.lose(); }
};

// Only so that the calls below parse. The variant's own namespace has the real ones, and its header
// would add to the build of every file that has a check.
template <class>
void get(NoParts);
template <class>
void holds_alternative(NoParts);

struct NameHeldType {
  template <class T>
  const char* operator()(const T& /*held*/) const {
    return signature_with<T>();
  }
};

template <class T, class Variant>
[[noreturn]] ENFORCE_DETAIL_COLD void fail_wrong_type(Site site, const Variant& held) {
  const char* actual = held.valueless_by_exception() ? nullptr : visit(NameHeldType{}, held);
  fail_with(not_held_error(site, 1, Kind::invalid_type, signature_with<T>(), actual, {}));
}

template <class T, class Variant>
ENFORCE_DETAIL_INLINE constexpr decltype(auto) get_held(Site site, Variant&& held) {
  if (ENFORCE_DETAIL_UNLIKELY(!holds_alternative<T>(held))) fail_wrong_type<T>(site, held);
  return get<T>(static_cast<Variant&&>(held));
}

template <class T>
[[noreturn]] ENFORCE_DETAIL_COLD void fail_missing(Site site, Parts parts) {
  fail_with(not_held_error(site, 0, Kind::not_found, signature_with<T>(), nullptr, parts));
}

}  // namespace enforce::detail
ENFORCE_DETAIL_END_PRIVATE

#if ENFORCE_DETAIL_DEFINES
#include "host_checks_impl.hpp"
#endif
