// Variables that threads share. A load acquires, a store releases, and the rest do both.
#pragma once

#include "../base/config.hpp"

#if ENFORCE_DETAIL_GNU

// <atomic> would add to the build of every file that has a check.
namespace enforce::detail {
template <class T>
using Atomic = T;
}

#define ENFORCE_DETAIL_LOAD(variable) __atomic_load_n(&(variable), __ATOMIC_ACQUIRE)
#define ENFORCE_DETAIL_STORE(variable, value) __atomic_store_n(&(variable), value, __ATOMIC_RELEASE)
#define ENFORCE_DETAIL_FETCH_ADD(variable, value) \
  __atomic_fetch_add(&(variable), value, __ATOMIC_ACQ_REL)
#define ENFORCE_DETAIL_EXCHANGE(variable, value) \
  __atomic_exchange_n(&(variable), value, __ATOMIC_ACQ_REL)
#define ENFORCE_DETAIL_REPLACE(variable, expected, value)                               \
  __atomic_compare_exchange_n(&(variable), &(expected), value, false, __ATOMIC_ACQ_REL, \
                              __ATOMIC_ACQUIRE)

#else

#include <atomic>

namespace enforce::detail {
template <class T>
using Atomic = std::atomic<T>;
}

#define ENFORCE_DETAIL_LOAD(variable) (variable).load(std::memory_order_acquire)
#define ENFORCE_DETAIL_STORE(variable, value) (variable).store(value, std::memory_order_release)
#define ENFORCE_DETAIL_FETCH_ADD(variable, value) (variable).fetch_add(value)
#define ENFORCE_DETAIL_EXCHANGE(variable, value) (variable).exchange(value)
#define ENFORCE_DETAIL_REPLACE(variable, expected, value) \
  (variable).compare_exchange_strong(expected, value)

#endif
