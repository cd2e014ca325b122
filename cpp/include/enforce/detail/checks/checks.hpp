// Sends a failed precondition to the host's or the device's handling, whichever is being compiled.
#pragma once

#include "../device/soft.hpp"
#include "../device/stop.hpp"
#include "host_checks.hpp"

#pragma GCC visibility push(hidden)
namespace enforce::detail {

[[noreturn]] ENFORCE_DETAIL_ANYWHERE ENFORCE_DETAIL_INLINE void fail(Site site, Kind usual,
                                                                     const char* ending,
                                                                     PartList parts) {
#if ENFORCE_DETAIL_DEVICE_PASS
  static_cast<void>(usual);
  device::stop(site, ending, nullptr, parts_of(parts));
#else
  throw_unmet(site, usual, ending, parts_of(parts));
#endif
}

[[noreturn]] ENFORCE_DETAIL_ANYWHERE ENFORCE_DETAIL_INLINE void fail(Site site, Comparison failed,
                                                                     PartList parts) {
#if ENFORCE_DETAIL_DEVICE_PASS
  const Part operands[] = {failed.a, failed.b};
  device::stop(site, failed.relation, operands, parts_of(parts));
#else
  throw_mismatch(site, failed, parts_of(parts));
#endif
}

#if ENFORCE_DETAIL_DEVICE_COMPILER
#define ENFORCE_DETAIL_THIS_UNIT ::enforce::detail::device::ThisUnit
#else
#define ENFORCE_DETAIL_THIS_UNIT void
#endif

template <class Unit>
ENFORCE_DETAIL_ANYWHERE ENFORCE_DETAIL_INLINE bool fail_softly(Site site, PartList parts) {
#if ENFORCE_DETAIL_DEVICE_COMPILER
  static_assert(sizeof(device::storage<Unit>) == sizeof(SoftRecord));  // both passes must have it
#endif
#if ENFORCE_DETAIL_DEVICE_PASS
  device::record_failure<Unit>(site, parts_of(parts));
  return false;
#else
  throw_unmet(site, Kind::precondition, "", parts_of(parts));
#endif
}

}  // namespace enforce::detail
#pragma GCC visibility pop
