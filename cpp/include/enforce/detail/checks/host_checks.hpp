// What a failed precondition does on the host.
#pragma once

#include <string>
#include <type_traits>
#include <utility>
#include <variant>

#include "../../handlers.hpp"
#include "../report/build.hpp"
#include "compare.hpp"

#pragma GCC visibility push(hidden)
namespace enforce::detail {

// `expectation` gives the summary up to the user's own message.
template <class Expectation>
Error check_error(Site site, Kind usual, Parts parts, const Expectation& expectation) noexcept {
  const Kind kind = parts.take_kind(usual);
  return build_error("", status_of(kind), site, 0, [&](Text& text) {
    std::string summary = expectation();
    append_joined(summary, ": ", join(parts));
    if (kind == Kind::out_of_memory) {  // frameworks look for these words
      text.summary = site.has_hip() ? "HIP out of memory." : "CUDA out of memory.";
      append_joined(text.summary, " ", summary);
    } else if (!summary.empty()) {
      text.summary = std::move(summary);
    }
  });
}

inline Error unmet_error(Site site, Kind usual, const char* ending, Parts parts) noexcept {
  return check_error(site, usual, parts,
                     [&] { return "Expected " + to_string(site.argument(0)) + ending; });
}

[[noreturn]] ENFORCE_DETAIL_COLD inline void throw_unmet(Site site, Kind usual, const char* ending,
                                                         Parts parts) {
  ErrorAccess::throw_by_kind(unmet_error(site, usual, ending, parts));
}

[[noreturn]] ENFORCE_DETAIL_COLD inline void throw_mismatch(Site site, Comparison failed,
                                                            Parts parts) {
  ErrorAccess::throw_by_kind(check_error(site, Kind::invalid_argument, parts, [&] {
    return join(parts_of({"Expected ", to_string(site.argument(0)), failed.relation,
                          to_string(site.argument(1)), ", got ", failed.a, " vs ", failed.b}));
  }));
}

[[noreturn]] ENFORCE_DETAIL_COLD inline void throw_kind(Site site, Kind kind, PartList parts) {
  ErrorAccess::throw_by_kind(
      check_error(site, kind, parts_of(parts), [] { return std::string(); }));
}

#define ENFORCE_DETAIL_NOT_NULL_TEXT " not to be null"

struct NullPointer {
  ENFORCE_DETAIL_COLD static void warn(Site site, PartList parts) noexcept {
    emit_warning(unmet_error(site, Kind::not_found, ENFORCE_DETAIL_NOT_NULL_TEXT, parts_of(parts)));
  }
};

template <class Pointer>
constexpr auto* target_of(Pointer&& pointer) {
  return ENFORCE_DETAIL_UNLIKELY(!pointer) ? nullptr : __builtin_addressof(*pointer);
}

// A call, so that an unused result draws no warning.
template <class T>
constexpr T& referent(T* target) {
  return *target;
}

// Stands where ENFORCE_DEREF has no pointer, and learns the missing type by converting to it.
struct MissingTarget {
  Site site;
  PartList parts;

  template <class T>
  [[noreturn]] ENFORCE_DETAIL_COLD operator T*() const {
    ErrorAccess::throw_by_kind(check_error(site, Kind::not_found, parts_of(parts), [&] {
      return "Expected " + to_string(site.argument(0)) + " to hold " +
             type_name<std::remove_cv_t<T>>() + ", got nothing";
    }));
  }
};

template <class T, class... Types>
[[noreturn]] ENFORCE_DETAIL_COLD void throw_wrong_type(Site site,
                                                       const std::variant<Types...>& held) {
  ErrorAccess::throw_by_kind(check_error(site, Kind::invalid_type, {}, [&] {
    std::string (*const names[])() = {type_name<Types>...};
    return "Expected " + to_string(site.argument(1)) + " to hold " + type_name<T>() + ", got " +
           (held.valueless_by_exception() ? "nothing" : names[held.index()]());
  }));
}

template <class T, class Variant>
constexpr decltype(auto) get_held(Site site, Variant&& held) {
  if (ENFORCE_DETAIL_UNLIKELY(!std::holds_alternative<T>(held))) throw_wrong_type<T>(site, held);
  return std::get<T>(std::forward<Variant>(held));
}

}  // namespace enforce::detail
#pragma GCC visibility pop
