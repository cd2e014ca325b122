// What a failed ENFORCE_SOFT leaves in device memory, and how it is written.
#pragma once

#include "../base/part.hpp"
#include "../base/site.hpp"

ENFORCE_DETAIL_BEGIN_PRIVATE
namespace enforce::detail {

struct SoftRecord {
  static constexpr unsigned kCapacity = 1024;
  static constexpr Size kLongestString = 240;

  Bits failures;   // the thread that raises this from 0 writes the rest
  unsigned ready;  // set last, since the host may look while another stream runs
  unsigned size;
  Bits time;
  unsigned block[3];
  unsigned thread[3];
  int line;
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
  ENFORCE_DETAIL_ANYWHERE bool start_entry(Part::Tag tag, Size length) {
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

}  // namespace enforce::detail
ENFORCE_DETAIL_END_PRIVATE
