// The ways into the watcher, which doors.S defines. A door notes its own number and jumps to an
// entry, which finds the caller's arguments as the caller left them.
#pragma once

#define WATCHER_SPARE_DOORS 8192
#define WATCHER_DOOR_SIZE 32

#ifndef __ASSEMBLER__
#include "words.hpp"

#pragma GCC visibility push(hidden)
extern "C" {

// A door for each function, exported under its name, in the order of the list of functions.
extern const char watcher_named_doors[];
// Doors that are handed out in place of the functions that a program looks up.
extern const char watcher_spare_doors[];
extern const char watcher_end_of_doors[];

// NOLINTBEGIN(bugprone-dynamic-static-initializers): they are only declared here
extern watcher::Word watcher_entry_of_spare_door[WATCHER_SPARE_DOORS];
// NOLINTEND(bugprone-dynamic-static-initializers)
}
#pragma GCC visibility pop

namespace watcher {

inline bool is_door(Word address) {
  return word_of(watcher_named_doors) <= address && address < word_of(watcher_end_of_doors);
}

// The entry for a spare door to a function that is passed this many words of the stack.
Word spare_entry(unsigned stack_words);

}  // namespace watcher
#endif
