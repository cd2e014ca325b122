// Host memory that stands for the card's. A page costs nothing until it holds something of its own.
#pragma once

#include <cstddef>

namespace simulator {

// Null if the host has no addresses left.
char* map_pages(std::size_t bytes);
void unmap_pages(char* start, std::size_t bytes);

// A descriptor, or -1. It is memfd_create, which glibc lacks before 2.27.
int open_file_in_memory(const char* name);

// As memset and memmove, where `to` lies in what `map_pages` gave.
void fill_pages(char* to, unsigned char value, std::size_t bytes);
void copy_to_pages(char* to, const char* from, std::size_t bytes);

}  // namespace simulator
