// Telling the vendors' status types apart, with none of their headers.
#pragma once

#include <type_traits>

#include "../base/site.hpp"
#include "libraries.hpp"

#pragma GCC visibility push(hidden)
namespace enforce::detail {

struct NotAStatus : Cuda {};  // has a library's members, so that one message is the only error
NotAStatus library_tag(...);

template <class T>
using LibraryOf = decltype(library_tag(static_cast<const T*>(nullptr), nullptr));

template <class T>
inline constexpr bool kIsStatus = std::is_enum_v<T> && !std::is_same_v<LibraryOf<T>, NotAStatus>;

template <class T>
ENFORCE_DETAIL_INLINE int code_of(T status) {
  static_assert(kIsStatus<T>,
                "this macro takes the status that a GPU library returns, such as a cudaError_t. "
                "Check a condition with ENFORCE, and cast a plain number to its status type.");
  if constexpr (kIsStatus<T>) return static_cast<int>(status);
  return 0;
}

template <class Tag>
const Library& library_at(Site site) {
  if constexpr (std::is_same_v<Tag, Nccl>) {
    if (site.has_rccl()) return Rccl::kLibrary;
  }
  return Tag::kLibrary;
}

}  // namespace enforce::detail
#pragma GCC visibility pop
