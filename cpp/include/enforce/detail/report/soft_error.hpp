// From the record of a failed ENFORCE_SOFT to its error.
#pragma once

#include <cstring>
#include <string>
#include <string_view>

#include "../device/soft_record.hpp"
#include "build.hpp"
#include "print.hpp"

ENFORCE_DETAIL_BEGIN_PRIVATE
namespace enforce::detail {

// Reads within bounds whatever the record holds, since a stray write in a kernel may have hit it.
class SoftReader {
 public:
  explicit SoftReader(const SoftRecord& record)
      : rest_(record.entries,
              record.size < SoftRecord::kCapacity ? record.size : SoftRecord::kCapacity) {}

  bool done() const { return rest_.empty(); }

  ENFORCE_DETAIL_COLD void append_next(std::string& text) {
    if (done()) return;
    Part part;
    part.tag = static_cast<Part::Tag>(take(1)[0]);
    if (part.tag == Part::Tag::string) {
      text += take(rest_.find('\0'));
      take(1);
      return;
    }
    const std::string_view bytes = take(sizeof part.bits);
    std::memcpy(&part.bits, bytes.data(), bytes.size());
    append_parts(text, {&part, &part + 1});
  }

 private:
  std::string_view take(Size count) {
    const std::string_view taken(rest_.data(), count < rest_.size() ? count : rest_.size());
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::string_view rest_;
};

ENFORCE_DETAIL_COLD inline void read_record(const SoftRecord& record, Text& text) {
  SoftReader reader(record);
  reader.append_next(text.location.file);
  text.location.line = record.line;
  reader.append_next(text.location.function);
  reader.append_next(text.summary.assign("Expected "));
  std::string message;
  while (!reader.done()) reader.append_next(message);
  if (record.truncated) message += "...";
  append_joined(text.summary, ": ", message.c_str());
  append_parts(text.detail, parts_of({"block (", record.block[0], ", ", record.block[1], ", ",
                                      record.block[2], "), thread (", record.thread[0], ", ",
                                      record.thread[1], ", ", record.thread[2], ")"}));
  if (record.failures > 1) {
    append_parts(text.detail, parts_of({", the first of ", record.failures, " failures"}));
  }
}

ENFORCE_DETAIL_COLD inline void mention_record(const SoftRecord& record, Text& text) {
  Text other;
  read_record(record, other);
  append_place(text.detail, "\nalso at ", other.location);
  text.detail.append(": ").append(other.summary);
}

template <class Fill>
ENFORCE_DETAIL_INLINE Error soft_error(const SoftRecord& record, const Fill& fill) noexcept {
  StatusInfo status{0, "", is_known(record.kind) ? record.kind : Kind::precondition};
  // The kernel went on, so the context is intact whichever kind the check named.
  if (is_fatal(status.recovery)) status.recovery = Recovery::fix_call;
  Draft draft{"", status, no_site()};
  draft.is_late = true;
  return build_error(draft, [&](Error& error, Text& text) {
    read_record(record, text);
    if (shown_kind(error) != error.kind()) {
      text.hint.assign("A kernel's soft check of kind ").append(name(error.kind()));
      text.hint.append(" failed, so look at the work that was queued before this wait.");
    }
    fill(error, text);
  });
}

}  // namespace enforce::detail
ENFORCE_DETAIL_END_PRIVATE
