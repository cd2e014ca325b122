// The process, its clocks and its files, on Linux.
#pragma once

#include <pthread.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>
#include <ctime>

#include "../../base/traits.hpp"

ENFORCE_DETAIL_BEGIN_PRIVATE
namespace enforce::detail {

inline int process_id() noexcept { return getpid(); }

// As NVIDIA's driver writes it in its log.
inline unsigned long thread_id() noexcept { return pthread_self(); }

inline void read_host_name(char* name, Size room) noexcept {
  if (gethostname(name, room) != 0) *name = '\0';
}

inline long long nanoseconds_on(clockid_t clock) noexcept {
  timespec now{};
  clock_gettime(clock, &now);
  return now.tv_sec * 1'000'000'000LL + now.tv_nsec;
}

inline long long steady_nanoseconds() noexcept { return nanoseconds_on(CLOCK_MONOTONIC); }
inline long long epoch_nanoseconds() noexcept { return nanoseconds_on(CLOCK_REALTIME); }

inline void read_local_time(std::time_t moment, std::tm& local) noexcept {
  localtime_r(&moment, &local);
}

inline void let_others_run() noexcept { usleep(20); }

// Gives the nanoseconds that are left, if a signal cuts it short.
inline long long sleep_nanoseconds(long long span) noexcept {
  timespec rest{span / 1'000'000'000, span % 1'000'000'000};
  if (nanosleep(&rest, &rest) == 0 || errno != EINTR) return 0;
  return rest.tv_sec * 1'000'000'000LL + rest.tv_nsec;
}

// The start of a small file in /proc or /sys, or nothing.
template <Size kSize>
void read_system_file(const char* path, char (&text)[kSize]) noexcept {
  Size size = 0;
  if (std::FILE* file = std::fopen(path, "re")) {
    size = std::fread(text, 1, kSize - 1, file);
    std::fclose(file);
  }
  text[size] = '\0';
}

// False in a container that numbers its processes in its own way.
inline bool has_the_hosts_process_ids() noexcept {
  char space[32] = {};
  return readlink("/proc/self/ns/pid", space, sizeof space - 1) > 0 &&
         std::strcmp(space, "pid:[4026531836]") == 0;  // PID_NS_INIT_INO
}

}  // namespace enforce::detail
ENFORCE_DETAIL_END_PRIVATE
