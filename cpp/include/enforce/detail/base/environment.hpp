// The switches that are read from the environment, each once.
#pragma once

#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "../platform/atomic.hpp"
#include "characters.hpp"

ENFORCE_DETAIL_BEGIN_PRIVATE
namespace enforce::detail {

ENFORCE_DETAIL_COLD inline bool read_switch(const char* name) noexcept {
  constexpr const char* kSpace = " \t\r\n";
  static constexpr char kSpellings[][6] = {"1", "true", "yes", "on", "0", "false", "no", "off", ""};
  constexpr int kSpellingsOfOn = 4;
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe)
  if (value == nullptr) return false;
  const char* word = value + std::strspn(value, kSpace);
  for (const auto& spelling : kSpellings) {
    std::size_t size = 0;
    while (spelling[size] != '\0' && lower(word[size]) == spelling[size]) ++size;
    if (spelling[size] == '\0' && word[size + std::strspn(word + size, kSpace)] == '\0') {
      return &spelling - kSpellings < kSpellingsOfOn;
    }
  }
  std::fprintf(stderr, "enforce: %s='%s' is ignored: use 1 or 0\n", name, value);
  return false;
}

// Not a static with an initialiser, whose guard a fork could leave held.
struct Switch {
  const char* name;
  Atomic<int> state{-1};

  bool is_on() noexcept {
    int seen = ENFORCE_DETAIL_LOAD(state);
    if (seen < 0) ENFORCE_DETAIL_STORE(state, seen = read_switch(name) ? 1 : 0);
    return seen != 0;
  }
};

inline Switch sync_switch{"ENFORCE_SYNC"};
inline Switch backtrace_switch{"ENFORCE_BACKTRACE"};

}  // namespace enforce::detail
ENFORCE_DETAIL_END_PRIVATE
