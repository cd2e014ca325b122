// Collecting the records of failed ENFORCE_SOFT checks.
#pragma once

#include <cstddef>
#include <cstring>

#include "../base/lock.hpp"
#include "../report/soft_error.hpp"
#include "soft_units.hpp"

ENFORCE_DETAIL_BEGIN_PRIVATE
namespace enforce::detail {

// Shared, so that a program and the libraries that it links have one list, and a wait in one
// misses no failure in another.
// NOLINTBEGIN(misc-definitions-in-headers)
ENFORCE_DETAIL_SHARED Atomic<int> units_lock{0};
ENFORCE_DETAIL_SHARED Atomic<SoftUnit*> first_unit{nullptr};
// NOLINTEND(misc-definitions-in-headers)

inline Atomic<SoftUnit*>& link_to(const SoftUnit* unit) noexcept {
  Atomic<SoftUnit*>* link = &first_unit;
  for (SoftUnit* each = *link; each != unit; each = *link) link = &each->next;
  return *link;
}

ENFORCE_DETAIL_API void add_unit(SoftUnit& unit) noexcept {
  const Lock held(units_lock);
  ENFORCE_DETAIL_STORE(link_to(nullptr), &unit);
}

ENFORCE_DETAIL_API void remove_unit(SoftUnit& unit) noexcept {
  const Lock held(units_lock);
  ENFORCE_DETAIL_STORE(link_to(&unit), unit.next);
}

ENFORCE_DETAIL_API const Runtime* runtime_of_any_unit() noexcept {
  const Lock held(units_lock);
  const SoftUnit* first = first_unit;
  return first == nullptr ? nullptr : first->runtime;
}

inline int transfer(const SoftUnit& unit, void* host, Size offset, Size size, bool to_device,
                    void* stream) noexcept {
  const int code = unit.copy(host, offset, size, to_device, stream);
  return code != 0 ? code : unit.runtime->wait_for_stream(stream);
}

ENFORCE_DETAIL_COLD inline int take_record(SoftUnit& unit, void* stream) noexcept {
  constexpr Size kReady = offsetof(SoftRecord, ready);
  unsigned ready = 0;
  int code = transfer(unit, &ready, kReady, sizeof ready, false, stream);
  if (code != 0 || ready == 0) return code;
  code = transfer(unit, &unit.taken, 0, sizeof unit.taken, false, stream);
  unit.taken.ready = code == 0 ? 1 : 0;
  if (code != 0) return code;
  // The count is reset last, because that lets the next failing thread write.
  Bits zero = 0;
  code = transfer(unit, &zero, kReady, sizeof ready, true, stream);
  return code != 0
             ? code
             : transfer(unit, &zero, offsetof(SoftRecord, failures), sizeof zero, true, stream);
}

ENFORCE_DETAIL_COLD inline int take_records(const Library& library, void* stream) noexcept {
  constexpr int kInvalidSymbol = 13;
  for (SoftUnit* unit = first_unit; unit != nullptr; unit = unit->next) {
    if (std::strcmp(unit->runtime->library(false).name, library.name) != 0) continue;
    const int code = take_record(*unit, stream);
    if (code == 0) continue;
    // The unit's library may have a copy of the runtime, and so a slot, of its own.
    unit->runtime->library(false).clear_last_error(code);
    // A unit with no code for this GPU has run nothing on it.
    if (code != kInvalidSymbol && find_status(library, code).kind != Kind::arch_mismatch)
      return code;
  }
  return 0;
}

ENFORCE_DETAIL_WARM_API int collect_soft_failures(const Runtime& runtime, void* stream,
                                                  Waited& waited) noexcept {
  if (ENFORCE_DETAIL_LOAD(first_unit) == nullptr) return 0;
  const Library& library = runtime.library(false);
  const Lock held(units_lock);
  const int code = take_records(library, stream);
  const SoftRecord* earliest = nullptr;
  for (const SoftUnit* unit = first_unit; unit != nullptr; unit = unit->next) {
    if (unit->taken.ready != 0 && (earliest == nullptr || unit->taken.time < earliest->time)) {
      earliest = &unit->taken;
    }
  }
  if (earliest == nullptr) return code;
  new (&waited.soft_failure) Error(soft_error(*earliest, [&](Error& made, Text& text) {
    ErrorAccess::facts(made).device = library.current_device();
    for (const SoftUnit* unit = first_unit; unit != nullptr; unit = unit->next) {
      if (unit->taken.ready != 0 && &unit->taken != earliest) mention_record(unit->taken, text);
    }
  }));
  waited.has_soft_failure = true;
  for (SoftUnit* unit = first_unit; unit != nullptr; unit = unit->next) unit->taken.ready = 0;
  return code;
}

}  // namespace enforce::detail
ENFORCE_DETAIL_END_PRIVATE
