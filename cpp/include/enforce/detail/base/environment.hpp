// The switches that are read from the environment, each once.
#pragma once

#include <strings.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <initializer_list>
#include <string_view>

#include "config.hpp"

#pragma GCC visibility push(hidden)
namespace enforce::detail {

ENFORCE_DETAIL_COLD inline bool read_switch(const char* name) noexcept {
  const char* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe)
  std::string_view word = value == nullptr ? "" : value;
  const std::size_t first = word.find_first_not_of(" \t\r\n");
  if (first == std::string_view::npos) return false;
  word.remove_suffix(word.size() - word.find_last_not_of(" \t\r\n") - 1);
  word.remove_prefix(first);
  const auto is_any = [word](std::initializer_list<const char*> spellings) {
    for (const char* spelling : spellings) {
      if (word.size() == std::strlen(spelling) &&
          strncasecmp(word.data(), spelling, word.size()) == 0) {
        return true;
      }
    }
    return false;
  };
  if (is_any({"1", "true", "yes", "on"})) return true;
  if (!is_any({"0", "false", "no", "off"})) {
    std::fprintf(stderr, "enforce: %s='%s' is ignored: use 1 or 0\n", name, value);
  }
  return false;
}

inline bool sync_is_on() noexcept {
  static const bool on = read_switch("ENFORCE_SYNC");
  return on;
}

inline bool backtrace_is_on() noexcept {
  static const bool on = read_switch("ENFORCE_BACKTRACE");
  return on;
}

}  // namespace enforce::detail
#pragma GCC visibility pop
