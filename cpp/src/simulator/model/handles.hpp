// The names by which a program knows the model's objects.
#pragma once

#include <cstdint>
#include <map>
#include <memory>

#include "process.hpp"

namespace simulator {

using Handle = void*;

// No handle is given out twice, so a stale one, or one of another type, is always refused.
inline Handle new_handle() {
  static std::uintptr_t last = 0x5100'0000;
  return reinterpret_cast<Handle>(last += 16);  // NOLINT(performance-no-int-to-ptr)
}

template <class T>
struct Handles : std::map<const void*, std::shared_ptr<T>> {};

template <class T>
Handle add_handle(std::shared_ptr<T> object) {
  Handle handle = new_handle();
  the<Handles<T>>().emplace(handle, std::move(object));
  return handle;
}

template <class T>
std::shared_ptr<T> from_handle(const void* handle, Status otherwise = Status::invalid_handle) {
  const auto found = the<Handles<T>>().find(handle);
  require(found != the<Handles<T>>().end(), otherwise);
  return found->second;
}

template <class T>
void remove_handle(const void* handle, Status otherwise = Status::invalid_handle) {
  require(the<Handles<T>>().erase(handle) != 0, otherwise);
}

template <class Map, class Predicate>
void erase_values_if(Map& map, Predicate is_unwanted) {
  for (auto each = map.begin(); each != map.end();) {
    each = is_unwanted(each->second) ? map.erase(each) : std::next(each);
  }
}

}  // namespace simulator
