// The memory that a device can reach.
#pragma once

#include <cstddef>
#include <cstdint>

#include "device.hpp"

namespace simulator {

enum class MemoryKind : std::uint8_t {
  device,
  managed,     // it can spill to the host, so it takes none of the card
  variable,    // a module's, which only the module frees
  mapped,      // a range of addresses whose memory is accounted for elsewhere
  pinned,      // host memory that we allocated
  registered,  // host memory that the program allocated
};

struct Block {
  char* start;
  std::size_t bytes;
  MemoryKind kind;
  Context* context;     // null if it outlasts them all
  std::size_t charged;  // to the card

  bool is_host() const { return kind == MemoryKind::pinned || kind == MemoryKind::registered; }
};

// Of device, managed or pinned memory, in the current context. No bytes give null.
void* allocate(MemoryKind kind, std::size_t bytes);
// It waits for the device first. Null is ignored, and `device` also frees what is managed.
void release(MemoryKind kind, void* start);

void* allocate_in_stream(std::size_t bytes, Handle stream);
void release_in_stream(void* start, Handle stream);

void register_host(void* start, std::size_t bytes);
void unregister_host(void* start);

// With no check and no wait.
void* add_block(MemoryKind kind, std::size_t bytes, Context* context, void* start = nullptr);
void remove_block(const void* start);

// The block that holds this address, or null.
const Block* block_at(const void* address);
// Whether all of the range is in one block, or in mapped blocks that adjoin.
bool is_reachable(const void* start, std::size_t bytes);

void free_memory_of(const Context& context);
// The blocks stay usable, and no longer take any of the card.
void forgive_memory();

}  // namespace simulator
