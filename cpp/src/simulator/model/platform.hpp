// What the model asks of the vendor that it imitates. One front of each platform defines these.
#pragma once

#include <array>
#include <cstddef>
#include <string>
#include <vector>

namespace simulator::platform {

struct Hardware {
  int major = 0;
  int minor = 0;
  int warp_size = 0;
  int processors = 0;
  int threads_per_processor = 0;
  int threads_per_block = 0;
  std::array<unsigned, 3> largest_block{};
  std::array<unsigned, 3> largest_grid{};
  std::size_t shared_bytes = 0;          // for a block
  std::size_t largest_shared_bytes = 0;  // for a block of a kernel that has asked for more
};

Hardware hardware();

// The cards that this process may use, in the order in which it numbers them.
std::vector<int> visible_cards();

// Whether the user has asked that each launch wait for its kernel.
bool launches_block();

// Whether a module's image, in the vendor's format, holds code that runs on the card.
bool has_code_for_card(const void* image);

}  // namespace simulator::platform
