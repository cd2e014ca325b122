// A runtime's last-error slot, of which each thread has one.
#pragma once

#include "process.hpp"

namespace simulator {

// As `enter`, and a failure goes in the slot. "Not ready" is no failure.
Outcome enter_and_remember(const std::function<void()>& action) noexcept;

// A fault that the program has learnt of cannot be cleared.
Status peek_last_error() noexcept;
Status take_last_error() noexcept;

}  // namespace simulator
