// What a failed ENFORCE_SOFT leaves in device memory, and how it is written and read.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string>

#include "../report/build.hpp"
#include "../report/print.hpp"

#pragma GCC visibility push(hidden)
namespace enforce::detail {

struct SoftRecord {
  static constexpr std::uint32_t kCapacity = 1024;
  static constexpr std::size_t kLongestString = 240;

  unsigned long long failures;  // the thread that raises this from 0 writes the rest
  std::uint32_t ready;          // set last, since the host may look while another stream runs
  std::uint32_t size;
  std::uint64_t time;
  std::uint32_t block[3];
  std::uint32_t thread[3];
  std::int32_t line;
  Kind kind;
  bool truncated;
  // File, function, condition, then the parts. Each is a tag, and then a string or 8 bytes.
  char entries[kCapacity];

  ENFORCE_DETAIL_ANYWHERE void write(Site site, Parts parts) {
    size = 0;
    truncated = false;
    line = site.line();
    kind = parts.take_kind(Kind::precondition);
    Span file = span_of(site.file());
    if (file.size > kLongestString) {  // a path says most at its end
      file = {file.data + file.size - kLongestString, kLongestString};
    }
    write_string(file);
    write_string(span_of(site.function));
    write_string(site.argument(0));
    ENFORCE_DETAIL_ROLLED
    for (const Part& part : parts) {
      if (part.tag == Part::Tag::string) {
        write_string(span_of(part.c_string()));
      } else if (start_entry(part.tag, sizeof part.bits)) {
        write_bytes({reinterpret_cast<const char*>(&part.bits), sizeof part.bits});
      }
    }
  }

 private:
  ENFORCE_DETAIL_ANYWHERE bool start_entry(Part::Tag tag, std::size_t length) {
    truncated = truncated || size + 1 + length > kCapacity;
    if (!truncated) entries[size++] = static_cast<char>(tag);
    return !truncated;
  }

  ENFORCE_DETAIL_ANYWHERE void write_bytes(Span bytes) {
    ENFORCE_DETAIL_ROLLED
    for (const char* byte = bytes.data; byte != bytes.data + bytes.size; ++byte) {
      entries[size++] = *byte;
    }
  }

  ENFORCE_DETAIL_ANYWHERE void write_string(Span text) {
    const bool is_long = text.size > kLongestString;
    const Span kept{text.data, is_long ? kLongestString : text.size};
    const Span ending = is_long ? Span{"...", 4} : Span{"", 1};
    if (start_entry(Part::Tag::string, kept.size + ending.size)) {
      write_bytes(kept);
      write_bytes(ending);
    }
  }
};

// Reads within bounds whatever the record holds, since a stray write in a kernel may have hit it.
class SoftReader {
 public:
  explicit SoftReader(const SoftRecord& record)
      : rest_(record.entries, (std::min)(record.size, SoftRecord::kCapacity)) {}

  bool done() const { return rest_.empty(); }

  std::string next() {
    if (done()) return {};
    Part part;
    part.tag = static_cast<Part::Tag>(take(1)[0]);
    if (part.tag == Part::Tag::string) {
      const std::string_view text = take(rest_.find('\0'));
      take(1);
      return std::string(text);
    }
    const std::string_view bytes = take(sizeof part.bits);
    std::memcpy(&part.bits, bytes.data(), bytes.size());
    if (part.tag == Part::Tag::kind) part.bits %= std::size(kKinds);
    return join({&part, &part + 1});
  }

 private:
  std::string_view take(std::size_t count) {
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  std::string_view rest_;
};

inline Kind kind_in(const SoftRecord& record) {
  return static_cast<std::size_t>(record.kind) < std::size(kKinds) ? record.kind
                                                                   : Kind::precondition;
}

inline void read_record(const SoftRecord& record, Text& text) {
  SoftReader reader(record);
  text.location.file = reader.next();
  text.location.line = record.line;
  text.location.function = reader.next();
  text.summary = "Expected " + reader.next();
  std::string message;
  while (!reader.done()) message += reader.next();
  append_joined(text.summary, ": ", record.truncated ? message + "..." : message);
  text.detail = join(parts_of({"block (", record.block[0], ", ", record.block[1], ", ",
                               record.block[2], "), thread (", record.thread[0], ", ",
                               record.thread[1], ", ", record.thread[2], ")"}));
  if (record.failures > 1) {
    text.detail += ", the first of " + std::to_string(record.failures) + " failures";
  }
}

}  // namespace enforce::detail
#pragma GCC visibility pop
