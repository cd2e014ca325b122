// Making an error that is about to be thrown, returned or warned of.
#pragma once

#include <cstdio>
#include <cstring>
#include <string>

#include "../../status.hpp"
#include "../base/environment.hpp"
#include "../base/site.hpp"
#include "../platform/backtrace.hpp"
#include "../platform/system.hpp"
#include "labels.hpp"
#include "message.hpp"

ENFORCE_DETAIL_BEGIN_PRIVATE
namespace enforce::detail {

struct Draft {
  const char* library;
  StatusInfo status;
  Site site;
  int attempts = 0;
  const Atomic<bool>* injection = nullptr;  // whether the Inject that caused it still exists
  bool is_late = false;
};

inline const char* or_else(const char* text, const char* otherwise) {
  return text == nullptr ? otherwise : text;
}

ENFORCE_DETAIL_COLD inline void assign(std::string& text, Span span) {
  text.assign(span.data, span.size);
}

// It has no text yet, and has allocated nothing.
ENFORCE_DETAIL_COLD inline Error start_error(const Draft& draft) noexcept {
  Error error = ErrorAccess::blank(draft.status.kind);
  ErrorAccess::Facts& facts = ErrorAccess::facts(error);
  facts.recovery = draft.status.recovery;
  facts.code = draft.status.code;
  facts.attempts = draft.attempts;
  facts.is_late = draft.is_late;
  facts.pid = process_id();
  facts.time = static_cast<double>(epoch_nanoseconds()) / 1e9;
  if (std::strlen(draft.library) <= facts.short_library.capacity())
    facts.short_library = draft.library;
  constexpr Size kRoom = sizeof facts.headline - 1;
  const Title title(error, draft.library, or_else(draft.status.name, ""));
  for (const char* piece :
       {title.text, ": ", or_else(draft.status.summary, facts_of(error.kind()).summary)}) {
    std::strncat(facts.headline, piece, kRoom - std::strlen(facts.headline));
  }
  return error;
}

ENFORCE_DETAIL_COLD inline Text& start_text(Error& error, const Draft& draft) {
  Text& text = ErrorAccess::add_text(error);
  text.library = draft.library;
  text.status_name = or_else(draft.status.name, "");
  text.summary = facts_of(error.kind()).summary;
  if (draft.status.summary != nullptr && *draft.status.summary != '\0') {
    // Frameworks look for the words that begin an out-of-memory error.
    if (error.kind() != Kind::out_of_memory ||
        std::strstr(draft.status.summary, "out of memory") != nullptr) {
      text.summary.clear();
    }
    append_joined(text.summary, " ", draft.status.summary);
  }
  text.hint = or_else(draft.status.hint, "");
  text.location.file = draft.site.file();
  text.location.line = draft.site.line();
  text.location.function = or_else(draft.site.function, "");
  read_labels(text.labels);
  char host[256] = {};
  read_host_name(host, sizeof host - 1);
  text.host = host;
  return text;
}

ENFORCE_DETAIL_COLD inline void finish_text(const Error& error, Text& text) {
  if (error.kind() == Kind::kernel_fault && error.fatal() && !sync_switch.is_on()) {
    append_joined(text.hint, " ", kAsynchronousHint);
  }
  if (const GpuError* first = first_fatal(); first != nullptr && !facts_of(error.kind()).is_check) {
    append_title(text.follows.append(kFollowsPrefix).append(" "), *first);
    append_place(text.follows, " at ", first->location());
  }
  if (backtrace_switch.is_on()) append_backtrace(text.backtrace);
  compose_message(error, text);
}

// `fill` adds what is particular to the failure. If memory runs out, the error has only a headline.
template <class Fill>
ENFORCE_DETAIL_INLINE Error build_error(const Draft& draft, const Fill& fill) noexcept {
  Error error = start_error(draft);
  ENFORCE_DETAIL_TRY {
    Text& text = start_text(error, draft);
    fill(error, text);
    finish_text(error, text);
  }
  ENFORCE_DETAIL_CATCH { ErrorAccess::drop_text(error); }
  if (error.fatal()) remember_if_first(error, draft.injection);
  return error;
}

}  // namespace enforce::detail
ENFORCE_DETAIL_END_PRIVATE
