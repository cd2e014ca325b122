// Addresses and memory that a program gets apart, and maps to each other.
#pragma once

#include <cstddef>

#include "device.hpp"

namespace simulator {

constexpr std::size_t kGranularity = std::size_t{2} << 20U;

void* reserve_addresses(std::size_t bytes);
void free_addresses(void* start, std::size_t bytes);

Handle create_physical(const Device& device, std::size_t bytes);
// The memory goes back to the card once it is no longer mapped, too.
void release_physical(Handle memory);

void map_physical(void* start, std::size_t bytes, Handle memory);
void unmap_physical(void* start, std::size_t bytes);

// As `forgive_memory`.
void forgive_physical();

}  // namespace simulator
