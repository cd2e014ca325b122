#include "transfer.hpp"

#include <cstring>
#include <string>

#include "capture.hpp"
#include "memory.hpp"
#include "pages.hpp"
#include "stream.hpp"

namespace simulator {
namespace {

// One end of a transfer. Memory that is in no block is taken for the host's pageable memory.
struct End {
  const void* start;
  std::size_t span = 0;
  bool is_pageable = true;
  bool is_host = true;

  End(const void* address, std::size_t bytes, std::size_t rows, std::size_t pitch,
      bool must_be_reachable)
      : start(address) {
    require(rows == 1 || bytes <= pitch, Status::invalid_pitch);
    require(start != nullptr && !__builtin_mul_overflow(rows - 1, pitch, &span) &&
            !__builtin_add_overflow(span, bytes, &span));
    if (const Block* block = block_at(start)) {
      is_pageable = false;
      is_host = block->is_host();
    }
    if (is_pageable ? must_be_reachable : !is_reachable(start, span)) {
      refuse(Status::invalid_value, "The %zu bytes at %p are not within one live allocation", span,
             start);
    }
  }

  // A graph can outlive the memory that it was captured with.
  bool is_gone() const { return !is_pageable && !is_reachable(start, span); }
};

void move_rows(const Copy& copy, bool is_to_host) {
  for (std::size_t row = 0; row < copy.rows; ++row) {
    char* to = static_cast<char*>(copy.to) + row * copy.to_pitch;
    const char* from = static_cast<const char*>(copy.from) + row * copy.from_pitch;
    if (is_to_host) {
      std::memmove(to, from, copy.bytes);
    } else {
      copy_to_pages(to, from, copy.bytes);
    }
  }
}

void transfer(Copy copy, Handle handle, bool is_blocking) {
  const auto stream = find_stream(handle);
  if (copy.bytes == 0 || copy.rows == 0) return;
  const auto is = [&](Direction direction) {
    return copy.direction == direction || copy.direction == Direction::device_to_device;
  };
  const End to(copy.to, copy.bytes, copy.rows, copy.to_pitch, is(Direction::host_to_device));
  const End from(copy.from, copy.bytes, copy.rows, copy.from_pitch, is(Direction::device_to_host));
  const bool waits = is_blocking ? to.is_host || from.is_host : to.is_pageable && !stream->capture;

  // The caller may reuse pageable memory as soon as the call returns.
  std::shared_ptr<std::string> staged;
  if (from.is_pageable && !waits && !stream->capture && !would_run_at_once(*stream)) {
    staged = std::make_shared<std::string>(static_cast<const char*>(copy.from), from.span);
    copy.from = staged->data();
  }
  if (waits && stream->capture) spoil(*stream->capture, Status::capture_unsupported);
  submit(stream, {[copy, to, from, staged] {
           if (to.is_gone() || from.is_gone()) return Status::illegal_address;
           move_rows(copy, to.is_host);
           return Status::ok;
         }});
  if (waits) wait_for(*stream);
}

void fill_row(char* to, const Fill& fill, bool is_host) {
  unsigned char value[sizeof fill.value];
  std::memcpy(value, &fill.value, sizeof value);
  const std::size_t bytes = fill.count * fill.value_bytes;
  if (!is_host && std::memcmp(value, value + 1, fill.value_bytes - 1) == 0) {
    fill_pages(to, *value, bytes);
  } else {
    for (std::size_t at = 0; at < bytes; at += fill.value_bytes) {
      std::memcpy(to + at, value, fill.value_bytes);
    }
  }
}

}  // namespace

Direction direction_numbered(int number) {
  require(number >= 0 && number <= static_cast<int>(Direction::inferred),
          Status::invalid_direction);
  return static_cast<Direction>(number);
}

void copy_and_wait(const Copy& copy) { transfer(copy, nullptr, true); }
void copy_in_stream(const Copy& copy, Handle stream) { transfer(copy, stream, false); }

void fill_in_stream(const Fill& fill, Handle stream) {
  const auto queue = find_stream(stream);
  if (fill.count == 0 || fill.rows == 0) return;
  require(reinterpret_cast<std::uintptr_t>(fill.to) % fill.value_bytes == 0 &&
          fill.count <= SIZE_MAX / fill.value_bytes);
  const End to(fill.to, fill.count * fill.value_bytes, fill.rows, fill.pitch, true);
  submit(queue, {[fill, to] {
           if (to.is_gone()) return Status::illegal_address;
           for (std::size_t row = 0; row < fill.rows; ++row) {
             fill_row(static_cast<char*>(fill.to) + row * fill.pitch, fill, to.is_host);
           }
           return Status::ok;
         }});
}

}  // namespace simulator
