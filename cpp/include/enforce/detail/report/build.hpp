// Making an error that is about to be thrown or warned of.
#pragma once

#include <cstdio>
#include <memory>
#include <string>
#include <utility>

#include "../base/environment.hpp"
#include "../base/site.hpp"
#include "backtrace.hpp"
#include "first_fatal.hpp"
#include "message.hpp"

#pragma GCC visibility push(hidden)
namespace enforce::detail {

inline std::string to_string(Span span) { return {span.data, span.size}; }

ENFORCE_DETAIL_COLD inline void add_circumstances(const Error& error, Text& text) {
  if (error.kind() == Kind::kernel_fault && !sync_is_on()) {
    append_joined(text.hint, " ", kAsynchronousHint);
  }
  if (const GpuError* first = first_fatal(); first != nullptr && !facts_of(error.kind()).is_check) {
    text.follows.append(kFollowsPrefix)
        .append(" ")
        .append(title_of(*first, first->status_name().c_str()).data());
    append_joined(text.follows, " at ", describe(first->location()));
  }
  if (backtrace_is_on()) text.backtrace = take_backtrace();
}

// `fill` adds what is particular to the failure. If memory runs out, the error has only a headline.
template <class Fill>
ENFORCE_DETAIL_COLD Error build_error(const char* library, const Status& status, Site site,
                                      int attempts, const Fill& fill) noexcept {
  Error error = ErrorAccess::blank(library, status, attempts);
  try {
    auto shared = std::make_shared<Text>();
    Text& text = *shared;
    text.status_name = status.name;
    text.summary = status.summary;
    text.hint = status.hint;
    text.location = {site.file(), site.line(), site.function};
    fill(text);
    add_circumstances(error, text);
    text.message = compose_message(error, text);
    ErrorAccess::set_text(error, std::move(shared));
  } catch (...) {
    auto& headline = ErrorAccess::headline(error);
    std::snprintf(headline.data(), headline.size(), "%s: %s", title_of(error, status.name).data(),
                  status.summary);
  }
  if (error.fatal()) remember_if_first(error);
  return error;
}

}  // namespace enforce::detail
#pragma GCC visibility pop
