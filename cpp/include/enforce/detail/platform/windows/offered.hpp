// CUDA's runtime is usually linked statically, and Windows has no weak reference to reach that. So
// a check that can see the runtime's header offers the two functions that clear the last error.
#pragma once

#include "../atomic.hpp"

namespace enforce::detail {

inline Atomic<int (*)()> offered_peek{nullptr};
inline Atomic<int (*)()> offered_take{nullptr};

template <auto kFunction>
int status_of() {
  return static_cast<int>(kFunction());
}

// It is set as the program starts, so a check pays nothing.
template <auto kPeek, auto kTake>
inline const bool kIsOffered = (ENFORCE_DETAIL_STORE(offered_peek, &status_of<kPeek>),
                                ENFORCE_DETAIL_STORE(offered_take, &status_of<kTake>), true);

}  // namespace enforce::detail

// The name is a prefix and what the header's marker expands to: itself, if it is not defined.
#define ENFORCE_DETAIL_OFFER_RUNTIME \
  ENFORCE_DETAIL_PASTE(ENFORCE_DETAIL_OFFER_IF, __CUDA_RUNTIME_API_H__)()
#define ENFORCE_DETAIL_OFFER_IF__CUDA_RUNTIME_API_H__() static_cast<void>(0)
#define ENFORCE_DETAIL_OFFER_IF() \
  static_cast<void>(&::enforce::detail::kIsOffered<&::cudaPeekAtLastError, &::cudaGetLastError>)
