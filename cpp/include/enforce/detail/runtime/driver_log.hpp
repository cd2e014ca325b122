// Why NVIDIA's driver refused a call, from the log that it keeps since CUDA 12.9.
//
//   [18:47:11.496][140663727525888][CUDA][E] Check failed: Invalid flags, must be zero
//   [18:47:11.497][140663727525888][CUDA][E] Returning 1 (CUDA_ERROR_INVALID_VALUE) from cuInit
//
// Nothing marks where a call began, since that would cost every call that succeeds. So the thread's
// last lines are shown only if they are new, are recent, and end in this status of this function.
#pragma once

#include <cstdio>
#include <cstring>
#include <ctime>
#include <string>

#include "../platform/linked.hpp"
#include "../platform/system.hpp"

ENFORCE_DETAIL_BEGIN_PRIVATE
namespace enforce::detail {

inline thread_local unsigned driver_log_cursor = 0;

// Lines are stamped with the local time of day.
ENFORCE_DETAIL_COLD inline bool is_recent(int hours, int minutes, int seconds) noexcept {
  constexpr int kDay = 24 * 60 * 60;
  constexpr int kOldest = 2;
  std::tm local{};
  read_local_time(std::time(nullptr), local);
  const int age =
      ((local.tm_hour - hours) * 60 + local.tm_min - minutes) * 60 + local.tm_sec - seconds;
  return (age + 1 + kDay) % kDay <= kOldest + 1;  // time() may lag by a tick
}

// Whether the call as written may have been refused by the driver's `function`, which is without
// its "cu". Only a call that starts with a name of CUDA's can be ruled out.
ENFORCE_DETAIL_COLD inline bool may_be_from(const char* call, const char* function) noexcept {
  constexpr Size kStem = 3;
  call += std::strspn(call, ":( ");
  const bool is_runtimes = std::strncmp(call, "cuda", 4) == 0;
  const char* name = call + (is_runtimes ? 4 : 2);
  if (std::strncmp(call, "cu", 2) != 0 || *name < 'A' || *name > 'Z') return true;
  if (is_runtimes) {  // it renames freely: cudaMalloc calls cuMemAlloc, and cudaFree cuMemFree
    if (std::strstr(name, "LastError") != nullptr)
      return std::strstr(function, "Launch") != nullptr;
    if (std::strncmp(name, "Malloc", 6) == 0) return std::strstr(function, "Alloc") != nullptr;
    if (std::strncmp(name, "Get", kStem) == 0 || std::strncmp(name, "Set", kStem) == 0)
      name += kStem;
    char stem[kStem + 1] = {};
    for (Size at = 0; at < kStem && name[at] != '\0'; ++at) stem[at] = name[at];
    return std::strstr(function, stem) != nullptr;
  }
  const Size size = std::strcspn(name, "_( ");
  return size == std::strcspn(function, "_") && std::strncmp(name, function, size) == 0;
}

ENFORCE_DETAIL_COLD inline void read_driver_log(int code, const char* call, std::string& text) {
  constexpr Size kWholeLog = 25600;
  constexpr int kInvalidValue = 1;
  constexpr int kInvalidConfiguration = 9;  // what the runtime makes of a launch's invalid value
  using Dump = int (*)(unsigned*, char*, Size*, unsigned);
  const auto dump = reinterpret_cast<Dump>(driver_function("cuLogsDumpToMemory"));
  if (dump == nullptr) return;
  Size size = kWholeLog;
  std::string log(size + 1, '\0');
  if (dump(&driver_log_cursor, log.data(), &size, 0) != 0) return;

  bool has_ended = false;
  bool fits = false;
  for (char* rest = log.data(); *rest != '\0';) {
    const char* line = rest;
    rest += std::strcspn(rest, "\r\n");
    if (*rest != '\0') *rest++ = '\0';
    int hours = 0, minutes = 0, seconds = 0, start = 0, returned = 0;
    unsigned long thread = 0;
    // NOLINTBEGIN(bugprone-unchecked-string-to-number-conversion): a line that fails is skipped
    if (std::sscanf(line, "[%d:%d:%d.%*d][%lu][CUDA][%*c] %n", &hours, &minutes, &seconds, &thread,
                    &start) != 4 ||
        start == 0 || thread != thread_id() || !is_recent(hours, minutes, seconds)) {
      continue;
    }
    line += start;
    if (has_ended) text.clear();
    start = 0;
    has_ended =
        std::sscanf(line, "Returning %d %*s from cu%n", &returned, &start) == 1 && start != 0;
    // NOLINTEND(bugprone-unchecked-string-to-number-conversion)
    fits = has_ended && !text.empty() && may_be_from(call, line + start) &&
           (returned == code || (returned == kInvalidValue && code == kInvalidConfiguration));
    text.append(text.empty() ? "" : "\n").append(line);
  }
  if (!fits) text.clear();
}

}  // namespace enforce::detail
ENFORCE_DETAIL_END_PRIVATE
