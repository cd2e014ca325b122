// The first fatal error of this shared object.
#pragma once

#include <unistd.h>

#include <ctime>
#include <new>

#include "../../error.hpp"

#pragma GCC visibility push(hidden)
namespace enforce::detail {

// Never freed, so that a reader needs no lock and may run during exit.
inline const FatalRecord* real_fatal = nullptr;
inline const FatalRecord* injected_fatal = nullptr;

inline bool stands(const FatalRecord* record) noexcept {
  return record != nullptr && record->process == getpid() &&
         (record->is_live == nullptr || __atomic_load_n(record->is_live, __ATOMIC_RELAXED));
}

inline const FatalRecord* if_standing(const FatalRecord* const& slot) noexcept {
  const FatalRecord* record = __atomic_load_n(&slot, __ATOMIC_ACQUIRE);
  return stands(record) ? record : nullptr;
}

ENFORCE_DETAIL_WARM_API const FatalRecord* real_fatal_record() noexcept {
  return if_standing(real_fatal);
}

ENFORCE_DETAIL_API void remember_if_first(const Error& error, const bool* is_live) noexcept {
  const FatalRecord*& slot = is_live == nullptr ? real_fatal : injected_fatal;
  const FatalRecord* seen = __atomic_load_n(&slot, __ATOMIC_ACQUIRE);
  if (stands(seen)) return;
  timespec now{};
  clock_gettime(CLOCK_MONOTONIC, &now);
  const FatalRecord* record = new (std::nothrow)
      FatalRecord{ErrorAccess::as<GpuError>(error), now.tv_sec * 1'000'000'000LL + now.tv_nsec,
                  getpid(), is_live, seen};
  if (record != nullptr && !__atomic_compare_exchange_n(&slot, &seen, record, false,
                                                        __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE)) {
    delete record;
  }
}

}  // namespace enforce::detail

namespace enforce {
inline namespace v3 {

ENFORCE_DETAIL_WARM_API const GpuError* first_fatal() noexcept {
  const detail::FatalRecord* record = detail::real_fatal_record();
  if (record == nullptr) record = detail::if_standing(detail::injected_fatal);
  return record == nullptr ? nullptr : &record->error;
}

}  // namespace v3
}  // namespace enforce
#pragma GCC visibility pop
