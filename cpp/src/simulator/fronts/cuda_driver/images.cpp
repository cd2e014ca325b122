#include "images.hpp"

#include <elf.h>

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <cstring>

namespace simulator::cuda_driver {
namespace {

constexpr int kCudaMachine = 190;  // EM_CUDA, which an old <elf.h> lacks

template <class Field>
Field field_at(const char* address) {
  Field field;
  std::memcpy(static_cast<void*>(&field), address, sizeof field);
  return field;
}

// NVIDIA does not document the entries. These offsets agree with cuobjdump on all of PyTorch.
Image read_fat_binary(const char* start) {
  constexpr std::uint64_t kForThisArch = 0x100000, kForFamily = 0x200000;
  constexpr std::uint16_t kPtx = 1, kCubin = 2;
  constexpr std::size_t kSmallestHeader = 48;
  std::size_t at = field_at<std::uint16_t>(start + 6);
  Image image{start, at + field_at<std::uint64_t>(start + 8), true, {}};
  while (at + kSmallestHeader <= image.bytes) {
    const char* entry = start + at;
    const auto kind = field_at<std::uint16_t>(entry);
    const auto header_bytes = field_at<std::uint32_t>(entry + 4);
    const auto payload_bytes = field_at<std::uint64_t>(entry + 8);
    if (header_bytes < kSmallestHeader || payload_bytes > image.bytes) break;
    const auto flags = field_at<std::uint64_t>(entry + 40);
    Code code{kind == kPtx, field_at<std::int32_t>(entry + 28), ' '};
    if ((flags & kForThisArch) != 0) code.suffix = 'a';
    if ((flags & kForFamily) != 0) code.suffix = 'f';
    if (kind == kPtx || kind == kCubin) image.codes.push_back(code);
    at += header_bytes + payload_bytes;
  }
  return image;
}

Image read_cubin(const char* start) {
  constexpr unsigned char kFirstWithArchInSecondByte = 8;
  const auto header = field_at<Elf64_Ehdr>(start);
  if (header.e_machine != kCudaMachine) return {};
  const unsigned shift = header.e_ident[EI_ABIVERSION] >= kFirstWithArchInSecondByte ? 8 : 0;
  const auto end = std::max(header.e_shoff + std::size_t{header.e_shnum} * header.e_shentsize,
                            header.e_phoff + std::size_t{header.e_phnum} * header.e_phentsize);
  return {start, end, false, {{false, static_cast<int>((header.e_flags >> shift) & 0xffU), ' '}}};
}

Image read_ptx(const char* start) {
  const char* target = std::strstr(start, ".target");
  const char* arch = target != nullptr ? std::strstr(target, "sm_") : nullptr;
  if (arch == nullptr) return {};
  char* suffix = nullptr;
  const auto number = static_cast<int>(std::strtol(arch + 3, &suffix, 10));
  const char* version = std::strstr(start, ".version");
  const long major =
      version != nullptr ? std::strtol(version + std::strlen(".version"), nullptr, 10) : 0;
  return {start, std::strlen(start), false, {{true, number, *suffix}}, major};
}

}  // namespace

Image read_image(const void* image) {
  const auto* start = static_cast<const char*>(image);
  const auto has_magic = [&](const char* magic) { return std::strncmp(start, magic, 4) == 0; };
  if (has_magic("\xb1\x43\x62\x46")) start = field_at<const char*>(start + 8);  // the wrapper
  if (has_magic("\x50\xed\x55\xba")) return read_fat_binary(start);
  return has_magic(ELFMAG) ? read_cubin(start) : read_ptx(start);
}

}  // namespace simulator::cuda_driver
