// Sends a failed precondition to the host's or the device's handling, whichever is being compiled.
#pragma once

#include "../base/host_only.hpp"
#include "../device/stop.hpp"

#if ENFORCE_DETAIL_HAS_HOST
#include "../device/soft.hpp"
#include "host_checks.hpp"
#endif

ENFORCE_DETAIL_BEGIN_PRIVATE
namespace enforce::detail {

[[noreturn]] ENFORCE_DETAIL_ANYWHERE ENFORCE_DETAIL_INLINE void fail(Site site,
                                                                     [[maybe_unused]] Kind usual,
                                                                     const char* ending,
                                                                     Parts parts) {
#if ENFORCE_DETAIL_DEVICE_PASS
  device::stop(site, ending, nullptr, parts);
#else
  fail_unmet(site, usual, ending, parts);
#endif
}

[[noreturn]] ENFORCE_DETAIL_ANYWHERE ENFORCE_DETAIL_INLINE void fail(Site site, Comparison failed,
                                                                     Parts parts) {
#if ENFORCE_DETAIL_DEVICE_PASS
  device::stop(site, failed.relation, &failed, parts);
#else
  fail_mismatch(site, failed, parts);
#endif
}

ENFORCE_DETAIL_ANY_TYPE
template <class Pointer>
ENFORCE_DETAIL_ANYWHERE constexpr auto* target_of(Pointer&& pointer) {
#if defined(__NVCC__) && defined(__CUDA_ARCH__) && ENFORCE_DETAIL_HAS_HOST
  // A class's operators may be the host's, and nvcc would call them without a word.
  if constexpr (!kIsPointer<Plain<Pointer>>) refuse_unless_constant();
#endif
  return ENFORCE_DETAIL_UNLIKELY(!pointer) ? nullptr : __builtin_addressof(*pointer);
}

// A call, so that an unused result draws no warning.
template <class T>
ENFORCE_DETAIL_ANYWHERE constexpr T& referent(T* target) {
  return *target;
}

ENFORCE_DETAIL_ANYWHERE ENFORCE_DETAIL_INLINE bool as_result(bool value) { return value; }

// Stands where ENFORCE_DEREF has no pointer, and learns the missing type by converting to it.
struct MissingTarget {
  Site site;
  Parts parts;

  template <class T>
  [[noreturn]] ENFORCE_DETAIL_ANYWHERE ENFORCE_DETAIL_INLINE operator T*() const {
#if ENFORCE_DETAIL_DEVICE_PASS
    device::stop(site, ENFORCE_DETAIL_NOT_NULL_TEXT, nullptr, parts);
#else
    fail_missing<typename Decay<T>::Type>(site, parts);
#endif
  }
};

#if ENFORCE_DETAIL_DEVICE_COMPILER && ENFORCE_DETAIL_HAS_HOST
#define ENFORCE_DETAIL_THIS_UNIT ::enforce::detail::device::ThisUnit
#else
#define ENFORCE_DETAIL_THIS_UNIT void
#endif

template <class Unit>
ENFORCE_DETAIL_ANYWHERE ENFORCE_DETAIL_INLINE bool fail_softly(Site site, Parts parts) {
#if !ENFORCE_DETAIL_HAS_HOST
  static_assert(!kIsSame<Unit, void>,
                "ENFORCE_SOFT cannot work in a kernel that is compiled at run time, since no host "
                "code would read its record: use ENFORCE");
  return false;
#else
#if ENFORCE_DETAIL_DEVICE_COMPILER
  static_assert(sizeof(device::storage<Unit>) == sizeof(SoftRecord));  // both passes must have it
#endif
#if ENFORCE_DETAIL_DEVICE_PASS
  device::record_failure<Unit>(site, parts);
  return false;
#else
  fail_unmet(site, Kind::precondition, "", parts);
#endif
#endif
}

}  // namespace enforce::detail
ENFORCE_DETAIL_END_PRIVATE
