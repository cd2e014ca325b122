// A hash table of fixed size. All zeros is an empty one, so an unused table takes no memory.
#pragma once

#include "words.hpp"

namespace watcher {

// No key may be 0.
template <class Value, std::size_t capacity>
class Table {
 public:
  Value* find(Word key) {
    Slot& slot = slots_[position_of(key)];
    return slot.key != 0 ? &slot.value : nullptr;
  }

  // Gives false if the table is full.
  bool put(Word key, const Value& value) {
    Slot& slot = slots_[position_of(key)];
    if (slot.key == 0 && size_ == capacity) return false;
    if (slot.key == 0) ++size_;
    slot = {key, value};
    return true;
  }

  void erase(Word key) {
    std::size_t gap = position_of(key);
    if (slots_[gap].key == 0) return;
    --size_;
    // A search stops at an empty slot, so what had to step over this one moves back.
    for (std::size_t each = after(gap); slots_[each].key != 0; each = after(each)) {
      if ((each - home_of(slots_[each].key)) % kSlots >= (each - gap) % kSlots) {
        slots_[gap] = slots_[each];
        gap = each;
      }
    }
    slots_[gap].key = 0;
  }

  void clear() {
    if (size_ != 0) std::memset(slots_, 0, sizeof slots_);
    size_ = 0;
  }

 private:
  struct Slot {
    Word key;
    Value value;
  };
  static constexpr std::size_t kSlots = 2 * capacity;
  static_assert((kSlots & (kSlots - 1)) == 0, "distances wrap round only at a power of two");

  static std::size_t home_of(Word key) { return hash_of(key, 0) % kSlots; }
  static std::size_t after(std::size_t position) { return (position + 1) % kSlots; }

  std::size_t position_of(Word key) const {
    std::size_t position = home_of(key);
    while (slots_[position].key != 0 && slots_[position].key != key) position = after(position);
    return position;
  }

  Slot slots_[kSlots];
  std::size_t size_;
};

// For tables that each launch reads. Most programs fill only the small part, which stays in the
// processor's caches where a large and sparse one would not.
template <class Value, std::size_t capacity>
class HotTable {
 public:
  Value* find(Word key) {
    Value* found = small_.find(key);
    return found != nullptr ? found : large_.find(key);
  }

  bool put(Word key, const Value& value) {
    large_.erase(key);
    return small_.put(key, value) || large_.put(key, value);
  }

  void erase(Word key) {
    small_.erase(key);
    large_.erase(key);
  }

  void clear() {
    small_.clear();
    large_.clear();
  }

 private:
  Table<Value, 512> small_;
  Table<Value, capacity> large_;
};

}  // namespace watcher
