// The program and its libraries, read as they are mapped. Nothing here runs a constructor or
// changes what dlerror gives.
#pragma once

#include <link.h>

#include "thread.hpp"
#include "words.hpp"

namespace watcher {

struct Object {
  const char* path;  // empty for the program, and null if there is no such object
  Word base;
  Word begin;
  Word end;
  const ElfW(Dyn) * dynamic;
  const ElfW(Phdr) * segments;
  std::size_t segment_count;
};

Object described(const dl_phdr_info& loaded);

template <class Test>
Object first_object(Test test) {
  struct Search {
    Test& test;
    Object found;
  } search{test, {}};
  const NoFork no_fork;
  dl_iterate_phdr(
      [](dl_phdr_info* loaded, std::size_t /*size*/, void* data) {
        auto& [is_wanted, found] = *static_cast<Search*>(data);
        if (const Object object = described(*loaded); is_wanted(object)) found = object;
        return found.path != nullptr ? 1 : 0;
      },
      &search);
  return search.found;
}

Object object_at(Word address);

// The first of its kind, or null.
const ElfW(Phdr) * segment_of(const Object& object, ElfW(Word) type, ElfW(Word) flags = 0);

Word dynamic_value(const Object& object, int tag);

template <class Entry>
const Entry* dynamic_table(const Object& object, int tag) {
  const Word address = dynamic_value(object, tag);
  // The loader makes some of these addresses absolute, and leaves others.
  const bool is_relative = address != 0 && address < object.base;
  return reinterpret_cast<const Entry*>(is_relative ? address + object.base : address);
}

// What the first object to export this name, other than the watcher, has by it. Or 0.
Word first_export(const char* symbol);

}  // namespace watcher
