// The layout of a message, which is the same as in Python.
#pragma once

#include <cstdio>
#include <cstring>
#include <string>

#include "../../error.hpp"

ENFORCE_DETAIL_BEGIN_PRIVATE
namespace enforce::detail {

using Text = ErrorAccess::Text;

ENFORCE_DETAIL_COLD inline void append_joined(std::string& text, const char* separator,
                                              const char* more) {
  if (!text.empty() && *more != '\0') text += separator;
  text += more;
}

ENFORCE_DETAIL_COLD inline void append_number(std::string& text, const char* before, int number) {
  char digits[16];
  std::snprintf(digits, sizeof digits, "%d", number);
  text.append(before).append(digits);
}

// What stands before the summary, such as "cudaErrorInvalidValue (cuda 1)". It never allocates.
struct Title {
  char text[160];

  ENFORCE_DETAIL_COLD Title(const Error& error, const char* library, const char* status) noexcept {
    if (*library == '\0') library = "enforce";
    if (error.code() == 0 && *status == '\0') {
      std::snprintf(text, sizeof text, "%s (%.40s)", name(shown_kind(error)), library);
    } else {
      std::snprintf(text, sizeof text, "%.100s (%.40s %d)",
                    *status == '\0' ? kUnlistedName : status, library, error.code());
    }
  }
};

ENFORCE_DETAIL_COLD inline void append_title(std::string& text, const Error& error) {
  text += Title(error, error.library().c_str(), error.status_name().c_str()).text;
}

ENFORCE_DETAIL_COLD inline void append_place(std::string& text, const char* before,
                                             const Error::Location& location) {
  if (location.file.empty()) return;
  text.append(before).append(location.file);
  if (location.line != 0) append_number(text, ":", location.line);
  append_joined(text, " in ", location.function.c_str());
}

// `head` is the row's name, padded up to the values' column.
ENFORCE_DETAIL_COLD inline void append_row(std::string& message, const char* head,
                                           const char* value) {
  if (*value != '\0') message += head;
  for (; *value != '\0'; ++value) {
    message.append(value, 1);
    if (*value == '\n') message.append(std::strlen(head) - 1, ' ');
  }
}

// Such as "1.5 GiB". It has no use for the locale's decimal point.
ENFORCE_DETAIL_COLD inline void append_size(std::string& text, const char* before, long long size) {
  constexpr long long kUnits[] = {1, 1024, 1024LL * 1024, 1024LL * 1024 * 1024};
  const int power = size >= kUnits[3] ? 3 : size >= kUnits[2] ? 2 : 1;
  const long long unit = kUnits[power], tenths = (size * 10 + unit / 2) / unit;
  char digits[40];
  std::snprintf(digits, sizeof digits, "%lld.%lld %ciB", tenths / 10, tenths % 10, " KMG"[power]);
  text.append(before).append(size == 0 ? "0 B" : digits);
}

ENFORCE_DETAIL_COLD inline void append_memory(std::string& message, const Memory& memory) {
  constexpr int kShown = 3;
  const char* const line = "\n            ";
  append_size(message, "\n  memory:   ", memory.free);
  append_size(message, " of ", memory.total);
  message += " is free";
  if (memory.own >= 0) append_size(message.append(line), "this process holds ", memory.own);
  if (memory.unidentified.count > 0) message.append(line).append(kUnidentifiedLine);
  const Memory::Processes& all = memory.own >= 0 ? memory.others : memory.unidentified;
  for (int at = 0; at < all.count && at < kShown; ++at) {
    const Memory::Process& process = all.listed[at];
    append_number(message.append(line), "process ", process.pid);
    if (*process.name != '\0') message.append(" (").append(process.name).append(")");
    append_size(message, " holds ", process.size);
  }
  if (all.count > kShown) {
    append_number(message.append(line), "and ", all.count - kShown);
    message += " more";
  }
}

ENFORCE_DETAIL_COLD inline void compose_message(const Error& error, Text& text) {
  std::string& message = text.message;
  append_title(message, error);
  message.append(": ").append(text.summary);
  append_row(message, "\n  call:     ", text.call.c_str());
  append_place(message, "\n  at:       ", text.location);
  append_row(message, "\n  kernel:   ", text.kernel.c_str());
  if (error.device() >= 0) {
    append_number(message, "\n  on:       device ", error.device());
    append_joined(message, " of ", text.host.c_str());
  }
  std::string during;
  for (const std::string& label : text.labels) append_joined(during, " > ", label.c_str());
  append_row(message, "\n  during:   ", during.c_str());
  append_row(message, "\n  detail:   ", text.detail.c_str());
  if (text.has_memory) append_memory(message, text.memory);
  if (error.attempts() != 0) append_number(message, "\n  attempts: ", error.attempts());
  append_row(message, "\n  follows:  ", text.follows.c_str());
  if (!facts_of(error.kind()).is_check) {
    append_row(message, "\n  recovery: ", facts_of(error.recovery()).advice);
  }
  append_row(message, "\n  hint:     ", text.hint.c_str());
  append_row(message, "\n  stack:    ", text.backtrace.c_str());
}

}  // namespace enforce::detail
ENFORCE_DETAIL_END_PRIVATE
