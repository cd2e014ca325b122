#include "pages.hpp"

#include <linux/memfd.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <cstring>

namespace simulator {
namespace {

constexpr std::size_t kPiece = std::size_t{64} << 10U;  // a multiple of every size of page
constexpr std::size_t kPattern = std::size_t{16} << 20U;

// Maps zeros, or else a private view of the file.
char* map(char* at, std::size_t bytes, int file = -1) {
  const int flags = MAP_PRIVATE | MAP_NORESERVE | (at != nullptr ? MAP_FIXED : 0) |
                    (file < 0 ? MAP_ANONYMOUS : 0);
  void* start = mmap(at, bytes, PROT_READ | PROT_WRITE, flags, file, 0);
  if (start == MAP_FAILED) return nullptr;
  madvise(start, bytes, MADV_NOHUGEPAGE);
  madvise(start, bytes, MADV_DONTDUMP);
  return static_cast<char*>(start);
}

// Maps one filled file again and again. Gives how many bytes that has filled.
std::size_t repeat_pattern(char* to, unsigned char value, std::size_t bytes) {
  if (bytes < 2 * kPattern) return 0;
  const int file = open_file_in_memory("enforce-simulator");
  if (file < 0) return 0;
  std::size_t filled = 0;
  void* pattern = ftruncate(file, kPattern) == 0
                      ? mmap(nullptr, kPattern, PROT_WRITE, MAP_SHARED, file, 0)
                      : MAP_FAILED;
  if (pattern != MAP_FAILED) {
    std::memset(pattern, value, kPattern);
    munmap(pattern, kPattern);
    while (filled + kPattern <= bytes && map(to + filled, kPattern, file) != nullptr) {
      filled += kPattern;
    }
  }
  close(file);
  return filled;
}

bool is_all(const char* start, char value, std::size_t bytes) {
  return *start == value && std::memcmp(start, start + 1, bytes - 1) == 0;
}

}  // namespace

char* map_pages(std::size_t bytes) { return map(nullptr, bytes); }
void unmap_pages(char* start, std::size_t bytes) { munmap(start, bytes); }

int open_file_in_memory(const char* name) {
  return static_cast<int>(syscall(SYS_memfd_create, name, MFD_CLOEXEC));
}

void fill_pages(char* to, unsigned char value, std::size_t bytes) {
  const std::size_t head = std::min(bytes, -reinterpret_cast<std::uintptr_t>(to) % kPiece);
  const std::size_t whole = (bytes - head) / kPiece * kPiece;
  std::size_t mapped = 0;
  if (value != 0) {
    mapped = repeat_pattern(to + head, value, whole);
  } else if (whole > 0 && map(to + head, whole) != nullptr) {
    mapped = whole;
  }
  std::memset(to, value, head);
  std::memset(to + head + mapped, value, bytes - head - mapped);
}

void copy_to_pages(char* to, const char* from, std::size_t bytes) {
  if (bytes < kPiece || (to < from + bytes && from < to + bytes)) {
    std::memmove(to, from, bytes);
    return;
  }
  for (std::size_t done = 0; done < bytes;) {
    const auto piece_at = [&](std::size_t offset) { return std::min(kPiece, bytes - offset); };
    std::size_t end = done;
    while (end < bytes && is_all(from + end, from[done], piece_at(end))) end += piece_at(end);
    if (end > done) {
      fill_pages(to + done, static_cast<unsigned char>(from[done]), end - done);
    } else {
      end += piece_at(done);
      std::memcpy(to + done, from + done, end - done);
    }
    done = end;
  }
}

}  // namespace simulator
