// What the files of this front share. It follows ROCm's source, in the project CLR.
#pragma once

#include <string>

#include "fronts/runtime/runtime.hpp"
#include "generated.hpp"

namespace simulator::hip_runtime {

using runtime::answer;
using runtime::call;
using runtime::current_device;

// The major release of ROCm that the program was linked with, or else the newest.
int linked_release();

// Such as "gfx90a:sramecc+:xnack-".
std::string target_of_card();
// 16 digits, which follow "GPU-" where a variable names the card.
std::string unique_id(int card);

// Spoils each capture of the process, whatever its mode, and then refuses with `status`.
void check_nothing_captures(Status status);

}  // namespace simulator::hip_runtime
