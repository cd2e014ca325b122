// The native frames above a call. Unwinding takes microseconds, so a stack is unwound once, and is
// known afterwards by finding the same return addresses in the same slots.
#pragma once

#include "words.hpp"

namespace watcher {

// The innermost frames.
struct NativeStack {
  static constexpr unsigned kMostFrames = 24;

  Word hash;
  unsigned count;
  std::uint16_t slots[kMostFrames];  // of the addresses, in words above the call's own
  Word addresses[kMostFrames];
};

// `top` is where the call's arguments begin on the stack.
void unwind(const Word* top, NativeStack& stack);  // not under the lock
void remember(const Word* top, const NativeStack& stack);
const NativeStack* recall(const Word* top);

// How many of `count` words from `top` can be read. The word below `top` can.
unsigned readable_words(const Word* top, unsigned count);

}  // namespace watcher
