// Kernels' names, and the launches that no wait has yet shown to have ended well. Only
// `forget_launches` is called under the lock.
#pragma once

#include "call.hpp"

namespace watcher {

// After a call that registers, finds or converts a kernel.
void note_kernel(const Call& call);

void note_launch(const Call& call);

// A wait vouches only for the launches that were made before it began.
Word launches_so_far();
void note_wait(const Call& call, Word launches_before);

// After a fault, the list stays as it is.
void freeze_launches();

void forget_launches();

}  // namespace watcher
