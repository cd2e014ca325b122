#include "virtual_memory.hpp"

#include <map>

#include "ledger.hpp"
#include "memory.hpp"
#include "pages.hpp"

namespace simulator {
namespace {

struct Physical {
  const Device* device = nullptr;
  std::size_t bytes = 0;
  std::size_t charged = 0;
  bool was_mapped = false;
};

struct Reservation {
  char* pages;  // from a little before its start, which must be aligned
  std::size_t bytes;
};

struct Reservations : std::map<char*, Reservation> {};
struct Mappings : std::map<char*, std::shared_ptr<Physical>> {};

void refund(Physical& memory) {
  give_back_bytes(memory.device->card, memory.charged);
  memory.charged = 0;
}

void drop(const std::shared_ptr<Physical>& memory) {
  if (memory.use_count() == 1) refund(*memory);
}

bool is_granular(std::size_t bytes) { return bytes > 0 && bytes % kGranularity == 0; }

bool is_any_mapped(char* start, std::size_t bytes) {
  const auto next = the<Mappings>().lower_bound(start);
  return block_at(start) != nullptr ||
         (next != the<Mappings>().end() && next->first < start + bytes);
}

}  // namespace

void* reserve_addresses(std::size_t bytes) {
  devices();
  require(is_granular(bytes));
  char* pages = map_pages(bytes + kGranularity);
  require(pages != nullptr, Status::out_of_memory);
  char* start = pages + -reinterpret_cast<std::uintptr_t>(pages) % kGranularity;
  the<Reservations>()[start] = {pages, bytes};
  return start;
}

void free_addresses(void* start, std::size_t bytes) {
  const auto found = the<Reservations>().find(static_cast<char*>(start));
  require(found != the<Reservations>().end() && found->second.bytes == bytes &&
          !is_any_mapped(found->first, bytes));
  unmap_pages(found->second.pages, bytes + kGranularity);
  the<Reservations>().erase(found);
}

Handle create_physical(const Device& device, std::size_t bytes) {
  check_usable(device);
  require(is_granular(bytes));
  take_bytes(device.card, bytes);
  return add_handle(std::make_shared<Physical>(Physical{&device, bytes, bytes}));
}

void release_physical(Handle memory) {
  const auto found = from_handle<Physical>(memory, Status::invalid_value);
  remove_handle<Physical>(memory);
  drop(found);
}

void map_physical(void* start, std::size_t bytes, Handle memory) {
  const auto found = from_handle<Physical>(memory, Status::invalid_value);
  char* at = static_cast<char*>(start);
  const auto after = the<Reservations>().upper_bound(at);
  require(after != the<Reservations>().begin() && bytes == found->bytes);
  const auto& [first, reservation] = *std::prev(after);
  require(at + bytes <= first + reservation.bytes && !is_any_mapped(at, bytes));
  // The contents live at the addresses, so they cannot be seen at a second one.
  if (found->was_mapped) not_modelled("mapping the same memory twice");
  found->was_mapped = true;
  add_block(MemoryKind::mapped, bytes, found->device->primary, start);
  the<Mappings>()[at] = found;
}

void unmap_physical(void* start, std::size_t bytes) {
  char* at = static_cast<char*>(start);
  require(the<Mappings>().count(at) != 0 && is_reachable(start, bytes));
  for (const char* end = at + bytes; at < end;) {
    const auto memory = std::move(the<Mappings>().extract(at).mapped());
    remove_block(at);
    fill_pages(at, 0, memory->bytes);
    at += memory->bytes;
    drop(memory);
  }
}

void forgive_physical() {
  for (const auto& [handle, memory] : the<Handles<Physical>>()) refund(*memory);
  for (const auto& [start, memory] : the<Mappings>()) refund(*memory);
}

}  // namespace simulator
