// Arguments, addresses and hashes, which are all machine words.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

// For code that reads its callers' frames, or that a sanitizer calls before it has started.
#define UNSANITIZED __attribute__((no_sanitize("address", "thread")))

namespace watcher {

using Word = std::uintptr_t;

constexpr Word kPage = 4096;

template <class Pointer>
Word word_of(Pointer pointer) {
  return reinterpret_cast<Word>(pointer);
}

template <class Value = Word>
Value& at(Word address) {
  return *reinterpret_cast<Value*>(address);
}

inline Word mixed(Word hash, Word more) {
  hash = (hash ^ more) * 0x9e3779b97f4a7c15U + 1;
  return hash ^ (hash >> 29U);
}

template <class... Words>
Word hash_of(Words... words) {
  Word hash = 0;
  ((hash = mixed(hash, static_cast<Word>(words))), ...);
  return hash;
}

inline Word hash_of_text(const char* text) {
  Word hash = 1;
  for (; *text != '\0'; ++text) hash = mixed(hash, static_cast<unsigned char>(*text));
  return hash;
}

}  // namespace watcher
