// The process, its clocks and its files, on Windows.
#pragma once

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <ctime>

#include "../../base/traits.hpp"
#include "kernel32.hpp"

ENFORCE_DETAIL_BEGIN_PRIVATE
namespace enforce::detail {

inline int process_id() noexcept { return static_cast<int>(::GetCurrentProcessId()); }

inline unsigned long thread_id() noexcept { return ::GetCurrentThreadId(); }

inline void read_host_name(char* name, Size room) noexcept {
  const char* given = std::getenv("COMPUTERNAME");
  std::snprintf(name, room, "%s", given == nullptr ? "" : given);
}

inline long long steady_nanoseconds() noexcept {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

inline long long epoch_nanoseconds() noexcept {
  return std::chrono::nanoseconds(std::chrono::system_clock::now().time_since_epoch()).count();
}

// Here each thread has its own result.
inline void read_local_time(std::time_t moment, std::tm& local) noexcept {
  if (const std::tm* found = std::localtime(&moment)) local = *found;
}

inline void let_others_run() noexcept { ::Sleep(1); }

// Gives the nanoseconds that are left. Ctrl-C does not end a sleep here, so each one is short.
inline long long sleep_nanoseconds(long long span) noexcept {
  constexpr long long kLongest = 100'000'000;
  const long long slept = span < kLongest ? span : kLongest;
  ::Sleep(static_cast<unsigned long>((slept + 999'999) / 1'000'000));
  return span - slept;
}

// There is no /proc or /sys.
template <Size kSize>
void read_system_file(const char* /*path*/, char (&text)[kSize]) noexcept {
  *text = '\0';
}

inline bool has_the_hosts_process_ids() noexcept { return true; }

}  // namespace enforce::detail
ENFORCE_DETAIL_END_PRIVATE
