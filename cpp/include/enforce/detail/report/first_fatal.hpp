// The first fatal error of this shared object.
#pragma once

#include <unistd.h>

#include <atomic>
#include <chrono>
#include <new>

#include "../../error.hpp"

#pragma GCC visibility push(hidden)
namespace enforce::detail {

struct FatalRecord {
  GpuError error;
  std::chrono::steady_clock::time_point time;
  pid_t process;  // a forked child inherits the record, but not the failure
};

// Never freed, so that a reader needs no lock and may run during exit.
inline std::atomic<const FatalRecord*> fatal_record{nullptr};

inline const FatalRecord* own_fatal_record() noexcept {
  const FatalRecord* record = fatal_record.load();
  return record != nullptr && record->process == getpid() ? record : nullptr;
}

inline void remember_if_first(const Error& error) noexcept {
  const FatalRecord* seen = fatal_record.load();
  if (seen != nullptr && seen->process == getpid()) return;
  const auto* record = new (std::nothrow)
      FatalRecord{ErrorAccess::as_gpu_error(error), std::chrono::steady_clock::now(), getpid()};
  if (record != nullptr && !fatal_record.compare_exchange_strong(seen, record)) delete record;
}

}  // namespace enforce::detail

namespace enforce {

/// The first fatal error that a check in this shared object threw or warned of, or null.
inline const GpuError* first_fatal() noexcept {
  const detail::FatalRecord* record = detail::own_fatal_record();
  return record == nullptr ? nullptr : &record->error;
}

}  // namespace enforce
#pragma GCC visibility pop
