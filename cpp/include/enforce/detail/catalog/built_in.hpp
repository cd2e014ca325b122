// The StatusTraits of the catalog's libraries, which are known with none of the vendors' headers.
#pragma once

#include "../base/traits.hpp"
#include "libraries.hpp"

namespace enforce {
inline namespace v3 {
struct StatusInfo;
}  // namespace v3
}  // namespace enforce

ENFORCE_DETAIL_BEGIN_PRIVATE
namespace enforce::detail {

ENFORCE_DETAIL_API StatusInfo find_status(const Library& library, int code) noexcept;

void library_tag(...);

template <class T>
using TagOf = decltype(library_tag(static_cast<const T*>(nullptr), nullptr));

// cuFile's calls return a struct of its own status and the driver's.
template <class T, class = void>
struct Member {
  using Type = T;
};
template <class T>
struct Member<T, decltype(void(sizeof(T::err) + sizeof(T::cu_err)))> {
  using Type = decltype(T::err);
};

template <class T, class Enum = typename Member<T>::Type, class Found = TagOf<Enum>,
          bool = kIsEnum<Enum> && !kIsSame<Found, void>>
struct BuiltInTraits {};

template <class T, class Enum, class Found>
struct BuiltInTraits<T, Enum, Found, true> {
  using Tag = Found;

  static constexpr const char* library = Tag::kName;

  ENFORCE_DETAIL_INLINE static constexpr Enum own(const T& status) {
    if constexpr (kIsEnum<T>) {
      return status;
    } else {
      return status.err;
    }
  }

  ENFORCE_DETAIL_INLINE static constexpr int code(const T& status) {
    return static_cast<int>(own(status));
  }

  ENFORCE_DETAIL_INLINE static constexpr bool succeeded(const T& status) {
    return code(status) == 0 || Tag::is_other_success(code(status));
  }

  // A twin is another library that has the very same type, as RCCL has NCCL's.
  static auto describe(const T& status, bool is_twin = false) noexcept {
    auto info = find_status(Tag::facts(is_twin), Tag::listed_code(own(status)));
    info.code = code(status);
    return info;
  }
};

}  // namespace enforce::detail
ENFORCE_DETAIL_END_PRIVATE
