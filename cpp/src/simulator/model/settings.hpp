// What `enforce simulate` was asked for. It has checked each value, and put it in the environment.
#pragma once

#include <cstddef>
#include <set>
#include <string>
#include <vector>

#include "status.hpp"

namespace simulator {

struct PlannedFault {
  std::string kernel;  // a part of its name
  Status status;
  bool is_fatal;  // or else it only refuses the launch
  bool is_for_one_test = false;
  bool has_matched = false;
  std::set<std::string> missed = {};  // the kernels that were launched and did not match
};

struct Settings {
  Settings();

  std::size_t memory;    // of each card
  std::size_t occupied;  // on each card, by a process outside the simulation
  int card_count;
  std::string arch;  // such as "sm_90" or "gfx90a"
  std::vector<PlannedFault> faults;
  bool shares_cards = true;  // whether other processes' memory counts
};

Settings& settings();

// Empty if it is not set.
std::string environment(const char* name);

// The path of a file that only this simulation's processes share. The folder is there on return,
// and a later `enforce simulate` removes it.
std::string shared_file(const std::string& name);

}  // namespace simulator
