// The layout of a message, which is the same as in Python.
#pragma once

#include <array>
#include <cstdio>
#include <string>
#include <string_view>

#include "../../error.hpp"
#include "../base/digits.hpp"

#pragma GCC visibility push(hidden)
namespace enforce::detail {

using Text = ErrorAccess::Text;

ENFORCE_DETAIL_COLD inline void append_joined(std::string& text, const char* separator,
                                              std::string_view more) {
  if (!text.empty() && !more.empty()) text += separator;
  text += more;
}

// What stands before the summary, such as "cudaErrorInvalidValue (cuda 1)". It never allocates.
inline std::array<char, 128> title_of(const Error& error, const char* status_name) noexcept {
  std::array<char, 128> title{};
  const char* library = error.library().empty() ? "enforce" : error.library().c_str();
  if (error.code() == 0) {
    std::snprintf(title.data(), title.size(), "%s (%s)", facts_of(error.kind()).name, library);
  } else {
    const char* name = *status_name == '\0' ? kUnlistedName : status_name;
    std::snprintf(title.data(), title.size(), "%s (%s %d)", name, library, error.code());
  }
  return title;
}

ENFORCE_DETAIL_COLD inline std::string describe(const Error::Location& location) {
  if (location.file.empty()) return {};
  std::string text = location.file;
  text.append(":").append(digits_of(location.line).data());
  append_joined(text, " in ", location.function);
  return text;
}

ENFORCE_DETAIL_COLD inline void append_row(std::string& message, std::string_view name,
                                           std::string_view value) {
  constexpr std::size_t kValueColumn = 12;
  if (value.empty()) return;
  message.append("\n  ").append(name).append(":").append(kValueColumn - name.size() - 3, ' ');
  for (const char character : value) {
    message += character;
    if (character == '\n') message.append(kValueColumn, ' ');
  }
}

ENFORCE_DETAIL_COLD inline std::string compose_message(const Error& error, const Text& text) {
  std::string message = title_of(error, text.status_name.c_str()).data();
  message.append(": ").append(text.summary);
  append_row(message, "call", text.call);
  append_row(message, "at", describe(text.location));
  append_row(message, "detail", text.detail);
  append_row(message, "attempts", error.attempts() == 0 ? "" : digits_of(error.attempts()).data());
  append_row(message, "follows", text.follows);
  if (!facts_of(error.kind()).is_check) {
    append_row(message, "recovery", facts_of(error.recovery()).advice);
  }
  append_row(message, "hint", text.hint);
  append_row(message, "stack", text.backtrace);
  return message;
}

}  // namespace enforce::detail
#pragma GCC visibility pop
