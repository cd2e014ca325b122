// Asking a status about itself, whether its type is the catalog's or the user's.
#pragma once

#include "../../status.hpp"
#include "../base/site.hpp"

ENFORCE_DETAIL_BEGIN_PRIVATE
namespace enforce::detail {

template <class T, class = void>
inline constexpr bool kHasTraits = false;
template <class T>
inline constexpr bool kHasTraits<T, decltype(void(StatusTraits<T>::library))> = true;

template <class T, bool = kIsEnum<T> || __is_class(T)>
inline constexpr bool kIsStatus = false;
template <class T>
inline constexpr bool kIsStatus<T, true> = kHasTraits<T>;

template <class T, class = void>
inline constexpr bool kIsBuiltIn = false;
template <class T>
inline constexpr bool kIsBuiltIn<T, decltype(void(sizeof(typename StatusTraits<T>::Tag)))> = true;

// Whether only the catalog can tell if a status that is not 0 has failed.
template <class T, bool = kIsBuiltIn<T>>
inline constexpr bool kHasOtherSuccesses = false;
template <class T>
inline constexpr bool kHasOtherSuccesses<T, true> = StatusTraits<T>::Tag::kHasOtherSuccesses;

template <class T>
ENFORCE_DETAIL_INLINE bool has_failed(const T& status) {
  static_assert(kIsStatus<T>,
                "this macro takes the status that a GPU library returns, such as a cudaError_t. "
                "For an enum or struct that enforce does not know, specialise "
                "enforce::StatusTraits. Cast a plain number to its status type.");
  if constexpr (kIsStatus<T>) return !StatusTraits<T>::succeeded(status);
  return false;
}

// The test that stands at a site. Other successes are told apart out of line, to keep it small.
template <class T>
ENFORCE_DETAIL_INLINE bool may_have_failed(const T& status) {
  if constexpr (kHasOtherSuccesses<T>) {
    return StatusTraits<T>::code(status) != 0;
  } else {
    return has_failed(status);
  }
}

constexpr bool is_built_in_name(const char* name) {
  for (const char* known : kLibraryNames) {
    Size at = 0;
    while (name[at] != '\0' && lower(name[at]) == lower(known[at])) ++at;
    if (name[at] == '\0' && known[at] == '\0') return true;
  }
  return false;
}

template <class T>
inline constexpr Library kUsersLibrary{StatusTraits<T>::library};

// A status, as the error path knows it.
struct Described {
  const Library* library;
  StatusInfo info;
  const char* reported_by = nullptr;  // the status that only passed this one on
};

template <class T>
ENFORCE_DETAIL_COLD Described describe([[maybe_unused]] const T& status,
                                       [[maybe_unused]] Site site) noexcept {
  if constexpr (kIsBuiltIn<T>) {
    using Tag = typename StatusTraits<T>::Tag;
    const Library& library = Tag::facts(site.has_rccl());
    const StatusInfo info = StatusTraits<T>::describe(status, site.has_rccl());
    if constexpr (!kIsEnum<T>) {
      if (info.code == Tag::kDriverErrorCode && has_failed(status.cu_err)) {
        Described inner = describe(status.cu_err, site);
        inner.reported_by = info.name;
        return inner;
      }
    }
    return {&library, info};
  } else if constexpr (kIsStatus<T>) {
    static_assert(
        StatusTraits<T>::library[0] != '\0' && !is_built_in_name(StatusTraits<T>::library),
        "StatusTraits::library must be a name of its own, and none of the catalog's");
    ENFORCE_DETAIL_TRY { return {&kUsersLibrary<T>, StatusTraits<T>::describe(status)}; }
    ENFORCE_DETAIL_CATCH { return {&kUsersLibrary<T>, {}}; }
  } else {
    return {};  // has_failed has refused it
  }
}

}  // namespace enforce::detail
ENFORCE_DETAIL_END_PRIVATE
