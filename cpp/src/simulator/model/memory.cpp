#include "memory.hpp"

#include <unistd.h>

#include <algorithm>
#include <map>

#include "capture.hpp"
#include "ledger.hpp"
#include "pages.hpp"
#include "stream.hpp"

namespace simulator {
namespace {

struct Blocks : std::map<const void*, Block> {};

void check_allocated(MemoryKind kind, const void* start) {
  const Block* block = block_at(start);
  const bool fits =
      block != nullptr && block->start == start &&
      (block->kind == kind || (kind == MemoryKind::device && block->kind == MemoryKind::managed));
  if (!fits) {
    refuse(Status::invalid_value, "%p is not the start of a live allocation of %s memory", start,
           kind == MemoryKind::pinned ? "pinned" : "device");
  }
}

void refund(Block& block) {
  if (block.charged > 0) give_back_bytes(block.context->device->card, block.charged);
  block.charged = 0;
}

// Our pages cost nothing until they are written, but a driver's pinned pages are all real.
void check_host_can_pin(std::size_t bytes) {
  auto left = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  for (const auto& [start, block] : the<Blocks>()) {
    if (block.kind == MemoryKind::pinned) left -= std::min(left, block.bytes);
  }
  if (bytes > left) refuse(Status::out_of_memory, "The host cannot pin %zu more bytes", bytes);
}

StreamRef uncaptured_stream(Handle handle) {
  auto stream = find_stream(handle);
  if (stream->capture) not_modelled("allocating or freeing in a captured stream");
  return stream;
}

}  // namespace

void* add_block(MemoryKind kind, std::size_t bytes, Context* context, void* start) {
  if (bytes == 0) return nullptr;
  Block block{static_cast<char*>(start), bytes, kind, context, 0};
  if (kind == MemoryKind::device) take_bytes(context->device->card, block.charged = bytes);
  if (start == nullptr) block.start = map_pages(bytes);
  if (block.start == nullptr) {
    refund(block);
    refuse(Status::out_of_memory, "The host has no room for %zu bytes", bytes);
  }
  the<Blocks>().emplace(block.start, block);
  return block.start;
}

void remove_block(const void* start) {
  auto entry = the<Blocks>().extract(start);
  if (entry.empty()) return;
  auto& block = entry.mapped();
  refund(block);
  if (block.kind != MemoryKind::registered && block.kind != MemoryKind::mapped) {
    unmap_pages(block.start, block.bytes);
  }
}

void* allocate(MemoryKind kind, std::size_t bytes) {
  auto& context = current_context();
  check_safe_during_captures();
  if (kind == MemoryKind::pinned) check_host_can_pin(bytes);
  return add_block(kind, bytes, &context);
}

void release(MemoryKind kind, void* start) {
  auto& context = current_context();
  if (start == nullptr) return;
  check_safe_during_captures();
  check_allocated(kind, start);
  const Context* owner = block_at(start)->context;
  wait_until_idle(owner != nullptr ? *owner : context);
  check_allocated(kind, start);  // another thread may have freed it meanwhile
  remove_block(start);
}

void* allocate_in_stream(std::size_t bytes, Handle stream) {
  return add_block(MemoryKind::device, bytes, uncaptured_stream(stream)->context);
}

void release_in_stream(void* start, Handle stream) {
  const auto queue = uncaptured_stream(stream);
  if (start == nullptr) return;
  check_allocated(MemoryKind::device, start);
  submit(queue, {[start] {
           remove_block(start);
           return Status::ok;
         }});
}

void register_host(void* start, std::size_t bytes) {
  auto& context = current_context();
  check_safe_during_captures();
  require(start != nullptr && bytes > 0);
  const auto next = the<Blocks>().lower_bound(start);
  const Block* clash = block_at(start);
  if (clash == nullptr && next != the<Blocks>().end() &&
      static_cast<std::size_t>(next->second.start - static_cast<char*>(start)) < bytes) {
    clash = &next->second;
  }
  if (clash != nullptr) {
    refuse(clash->kind == MemoryKind::registered ? Status::already_registered
                                                 : Status::invalid_value);
  }
  add_block(MemoryKind::registered, bytes, &context, start);
}

void unregister_host(void* start) {
  const auto& context = current_context();
  require(start != nullptr);
  const Block* block = block_at(start);
  require(block != nullptr, Status::not_registered);
  require(block->kind == MemoryKind::registered && block->start == start);
  wait_until_idle(context);
  remove_block(start);
}

const Block* block_at(const void* address) {
  const auto after = the<Blocks>().upper_bound(address);
  if (after == the<Blocks>().begin()) return nullptr;
  const Block& block = std::prev(after)->second;
  return address < block.start + block.bytes ? &block : nullptr;
}

bool is_reachable(const void* start, std::size_t bytes) {
  for (const Block* block = block_at(start); block != nullptr;) {
    const char* end = block->start + block->bytes;
    if (bytes <= static_cast<std::size_t>(end - static_cast<const char*>(start))) return true;
    const Block* next = block_at(end);
    const bool goes_on =
        next != nullptr && next->kind == MemoryKind::mapped && block->kind == MemoryKind::mapped;
    block = goes_on ? next : nullptr;
  }
  return false;
}

void free_memory_of(const Context& context) {
  for (auto each = the<Blocks>().begin(); each != the<Blocks>().end();) {
    const Block& block = (each++)->second;
    if (block.context == &context && block.kind != MemoryKind::mapped) remove_block(block.start);
  }
}

void forgive_memory() {
  for (auto& [start, block] : the<Blocks>()) refund(block);
}

}  // namespace simulator
