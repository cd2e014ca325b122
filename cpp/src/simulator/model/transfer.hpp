// Copying and filling memory, in a stream's order.
#pragma once

#include <cstddef>
#include <cstdint>

#include "handles.hpp"

namespace simulator {

// Where the caller says that the two ends are. CUDA and HIP number them alike.
enum class Direction : std::uint8_t {
  host_to_host,
  host_to_device,
  device_to_host,
  device_to_device,
  inferred,
};

Direction direction_numbered(int number);

struct Copy {
  void* to;
  const void* from;
  std::size_t bytes;  // of each row
  Direction direction = Direction::inferred;
  std::size_t rows = 1;
  std::size_t to_pitch = bytes;
  std::size_t from_pitch = bytes;
};

// In the default stream. It waits, unless both ends are on a device.
void copy_and_wait(const Copy& copy);
// It waits only if it writes to pageable memory.
void copy_in_stream(const Copy& copy, Handle stream);

struct Fill {
  void* to;
  std::uint32_t value;
  std::size_t count;  // of values in each row
  std::size_t value_bytes = 1;
  std::size_t rows = 1;
  std::size_t pitch = count * value_bytes;
};

void fill_in_stream(const Fill& fill, Handle stream);

}  // namespace simulator
