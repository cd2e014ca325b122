#include "images.hpp"

#include <elf.h>

#include <algorithm>
#include <cstdint>
#include <cstring>

namespace simulator::hip_runtime {
namespace {

constexpr std::string_view kBundle = "__CLANG_OFFLOAD_BUNDLE__";
constexpr std::string_view kTriple = "amd-amdhsa-";
constexpr int kAmdMachine = 224;  // EM_AMDGPU, which an old <elf.h> lacks

template <class Value>
Value take(const char*& at) {
  Value value;
  std::memcpy(static_cast<void*>(&value), at, sizeof value);
  at += sizeof value;
  return value;
}

bool starts_with(const char* start, std::string_view magic) {
  return std::strncmp(start, magic.data(), magic.size()) == 0;
}

// The target follows the triple and its environment, as in "hipv4-amdgcn-amd-amdhsa--gfx90a".
void add_target(Image& image, std::string_view id) {
  const auto triple = id.find(kTriple);
  if (triple == std::string_view::npos) return;
  id.remove_prefix(triple + kTriple.size());
  image.targets.push_back(id.substr(id.rfind("gfx", 0) == 0 ? 0 : id.find('-') + 1));
}

Image read_bundle(const char* start) {
  Image image;
  const char* at = start + kBundle.size();
  std::size_t end = 0;
  for (auto left = take<std::uint64_t>(at); left > 0; --left) {
    const auto offset = take<std::uint64_t>(at);
    end = std::max<std::size_t>(end, offset + take<std::uint64_t>(at));
    const auto id_bytes = take<std::uint64_t>(at);
    add_target(image, {at, id_bytes});
    at += id_bytes;
  }
  image.bytes = {start, end};
  return image;
}

// Its metadata is MessagePack, in which a short string has its length in the byte before it.
Image read_code_object(const char* start) {
  const char* at = start;
  const auto header = take<Elf64_Ehdr>(at);
  if (header.e_machine != kAmdMachine) return {};
  Image image{{start, header.e_shoff + std::size_t{header.e_shnum} * header.e_shentsize}, {}};
  const auto id = image.bytes.find("amdgcn-amd-amdhsa-");
  if (id != std::string_view::npos) {
    const auto length = static_cast<unsigned char>(start[id - 1]);
    add_target(image, image.bytes.substr(id, length >= 0xa0U ? length - 0xa0U : length));
  }
  return image;
}

}  // namespace

Image read_image(const void* image) {
  const char* start = static_cast<const char*>(image);
  if (starts_with(start, "FPIH")) {
    start += 2 * sizeof(std::uint32_t);
    start = take<const char*>(start);
  }
  if (starts_with(start, kBundle)) return read_bundle(start);
  if (starts_with(start, ELFMAG)) return read_code_object(start);
  return {{}, {}, starts_with(start, "CCOB")};
}

}  // namespace simulator::hip_runtime
