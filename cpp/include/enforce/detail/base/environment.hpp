// The switches that are read from the environment, each once.
#pragma once

#include <strings.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "config.hpp"

#pragma GCC visibility push(hidden)
namespace enforce::detail {

ENFORCE_DETAIL_COLD inline bool read_switch(const char* name) noexcept {
  constexpr const char* kSpace = " \t\r\n";
  static constexpr char kSpellings[][6] = {"1", "true", "yes", "on", "0", "false", "no", "off", ""};
  constexpr int kSpellingsOfOn = 4;
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe)
  if (value == nullptr) return false;
  const char* word = value + std::strspn(value, kSpace);
  for (const auto& spelling : kSpellings) {
    const std::size_t size = std::strlen(spelling);
    if (strncasecmp(word, spelling, size) == 0 &&
        word[size + std::strspn(word + size, kSpace)] == '\0') {
      return &spelling - kSpellings < kSpellingsOfOn;
    }
  }
  std::fprintf(stderr, "enforce: %s='%s' is ignored: use 1 or 0\n", name, value);
  return false;
}

// Not a static with an initialiser, whose guard a fork could leave held.
struct Switch {
  const char* name;
  int state = -1;

  bool is_on() noexcept {
    int seen = __atomic_load_n(&state, __ATOMIC_RELAXED);
    if (seen < 0) __atomic_store_n(&state, seen = read_switch(name) ? 1 : 0, __ATOMIC_RELAXED);
    return seen != 0;
  }
};

inline Switch sync_switch{"ENFORCE_SYNC"};
inline Switch backtrace_switch{"ENFORCE_BACKTRACE"};

}  // namespace enforce::detail
#pragma GCC visibility pop
