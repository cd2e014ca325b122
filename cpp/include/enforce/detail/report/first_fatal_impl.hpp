// The first fatal error of this shared object.
#pragma once

#include <new>

#include "../../error.hpp"
#include "../platform/system.hpp"

ENFORCE_DETAIL_BEGIN_PRIVATE
namespace enforce::detail {

// Never freed, so that a reader needs no lock and may run during exit.
inline Atomic<const FatalRecord*> real_fatal{nullptr};
inline Atomic<const FatalRecord*> injected_fatal{nullptr};

inline bool stands(const FatalRecord* record) noexcept {
  return record != nullptr && record->process == process_id() &&
         (record->is_live == nullptr || ENFORCE_DETAIL_LOAD(*record->is_live));
}

inline const FatalRecord* if_standing(const Atomic<const FatalRecord*>& slot) noexcept {
  const FatalRecord* record = ENFORCE_DETAIL_LOAD(slot);
  return stands(record) ? record : nullptr;
}

ENFORCE_DETAIL_WARM_API const FatalRecord* real_fatal_record() noexcept {
  return if_standing(real_fatal);
}

ENFORCE_DETAIL_API void remember_if_first(const Error& error,
                                          const Atomic<bool>* is_live) noexcept {
  auto& slot = is_live == nullptr ? real_fatal : injected_fatal;
  const FatalRecord* seen = ENFORCE_DETAIL_LOAD(slot);
  if (stands(seen)) return;
  const FatalRecord* record = new (std::nothrow) FatalRecord{
      ErrorAccess::as<GpuError>(error), steady_nanoseconds(), process_id(), is_live, seen};
  if (record != nullptr && !ENFORCE_DETAIL_REPLACE(slot, seen, record)) {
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
ENFORCE_DETAIL_END_PRIVATE
