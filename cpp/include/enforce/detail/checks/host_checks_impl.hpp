// From a failed precondition to its error.
#pragma once

#include <string>

#include "../report/build.hpp"
#include "host_checks.hpp"

ENFORCE_DETAIL_BEGIN_PRIVATE
namespace enforce::detail {

// `expect` writes the summary up to the user's own message.
template <class Expect>
ENFORCE_DETAIL_INLINE Error check_error(Site site, Kind usual, Parts parts,
                                        const Expect& expect) noexcept {
  const Kind kind = parts.take_kind(usual);
  return build_error({"", {0, "", kind}, site}, [&](Error& /*error*/, Text& text) {
    std::string summary;
    std::string message;
    expect(summary);
    append_parts(message, parts);
    append_joined(summary, ": ", message.c_str());
    if (kind == Kind::out_of_memory) {  // frameworks look for these words
      text.summary = site.has_hip() ? "HIP out of memory." : "CUDA out of memory.";
      append_joined(text.summary, " ", summary.c_str());
    } else if (!summary.empty()) {
      text.summary = summary;
    }
  });
}

ENFORCE_DETAIL_COLD inline void append_argument(std::string& text, const char* before, Site site,
                                                int index) {
  const Span argument = site.argument(index);
  text.append(before).append(argument.data, argument.size);
}

ENFORCE_DETAIL_API Error unmet_error(Site site, Kind usual, const char* ending,
                                     Parts parts) noexcept {
  return check_error(site, usual, parts, [&](std::string& summary) {
    if (ending == nullptr) return;
    append_argument(summary, "Expected ", site, 0);
    summary += ending;
  });
}

ENFORCE_DETAIL_API Error mismatch_error(Site site, Comparison failed, Parts parts) noexcept {
  return check_error(site, Kind::invalid_argument, parts, [&](std::string& summary) {
    append_argument(summary, "Expected ", site, 0);
    append_argument(summary, failed.relation, site, 1);
    append_parts(summary, parts_of({", got ", failed.a, " vs ", failed.b}));
  });
}

ENFORCE_DETAIL_API Error not_held_error(Site site, int argument, Kind usual, const char* wanted,
                                        const char* held, Parts parts) noexcept {
  return check_error(site, usual, parts, [&](std::string& summary) {
    Output output{summary};
    append_argument(summary, "Expected ", site, argument);
    summary += " to hold ";
    print_type_name(output, wanted);
    summary += held == nullptr ? ", got nothing" : ", got ";
    if (held != nullptr) print_type_name(output, held);
  });
}

ENFORCE_DETAIL_API void warn_of_null(Site site, Kind kind, Message message) noexcept {
  const Freed parts{message.text};
  emit_warning(unmet_error(site, kind, ENFORCE_DETAIL_NOT_NULL_TEXT, parts_of({message.shown()})));
}

}  // namespace enforce::detail
ENFORCE_DETAIL_END_PRIVATE
