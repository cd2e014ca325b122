// Who holds how much of each card, among all the processes of a simulation.
#pragma once

#include <cstddef>
#include <vector>

namespace simulator {

// The process that holds `Settings::occupied`. Linux never gives out this number.
constexpr int kOutsider = 1U << 22U;

struct Holder {
  int process;
  std::size_t bytes;
};

// All who use the card, this process included.
std::vector<Holder> holders_of(int card);
std::size_t free_bytes(int card);

// Adds to this process's share, or refuses for lack of memory. Taking nothing makes it a holder.
void take_bytes(int card, std::size_t bytes);
void give_back_bytes(int card, std::size_t bytes);
void leave_card(int card);

// This process's shares, over all cards.
std::size_t bytes_taken();

}  // namespace simulator
