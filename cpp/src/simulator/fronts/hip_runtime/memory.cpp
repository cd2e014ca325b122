#include "model/memory.hpp"

#include "hip.hpp"

namespace simulator::hip_runtime {
namespace {

// A failure leaves null.
template <class Allocate>
int allocated(void** start, Allocate allocate_it) {
  store_if_asked(start, nullptr);
  return answer(start, allocate_it);
}

int type_of(const Block& block) {
  // ROCm 5 has no type for managed memory, and counts from the host's.
  if (linked_release() < 6) return block.is_host() || block.kind == MemoryKind::managed ? 0 : 1;
  if (block.kind == MemoryKind::managed) return hipMemoryTypeManaged;
  return block.is_host() ? hipMemoryTypeHost : hipMemoryTypeDevice;
}

}  // namespace

EXPORTED int hipMalloc(void** start, std::size_t bytes) {
  return allocated(start, [&] { return allocate(MemoryKind::device, bytes); });
}

EXPORTED int hipExtMallocWithFlags(void** start, std::size_t bytes, unsigned /*flags*/) {
  return hipMalloc(start, bytes);
}

EXPORTED int hipMallocPitch(void** start, std::size_t* pitch, std::size_t width,
                            std::size_t height) {
  return allocated(start, [&] {
    constexpr std::size_t kAlignment = 256;
    require(pitch != nullptr && width <= SIZE_MAX - kAlignment);
    *pitch = (width + kAlignment - 1) / kAlignment * kAlignment;
    require(height == 0 || *pitch <= SIZE_MAX / height, Status::out_of_memory);
    return allocate(MemoryKind::device, *pitch * height);
  });
}

EXPORTED int hipMallocManaged(void** start, std::size_t bytes, unsigned flags) {
  return allocated(start, [&] {
    require(bytes > 0 && (flags == hipMemAttachGlobal || flags == hipMemAttachHost));
    return allocate(MemoryKind::managed, bytes);
  });
}

EXPORTED int hipHostMalloc(void** start, std::size_t bytes, unsigned flags) {
  return allocated(start, [&] {
    constexpr unsigned kBoth = unsigned{hipHostMallocCoherent} | unsigned{hipHostMallocNonCoherent};
    require((flags & kBoth) != kBoth);
    return allocate(MemoryKind::pinned, bytes);
  });
}

// Unlike CUDA's, each of these frees both kinds of memory.
EXPORTED int hipFree(void* start) {
  return call([&] {
    const Block* block = block_at(start);
    release(block != nullptr && block->is_host() ? MemoryKind::pinned : MemoryKind::device, start);
  });
}
EXPORTED int hipHostFree(void* start) { return hipFree(start); }
EXPORTED int hipFreeHost(void* start) { return hipFree(start); }

EXPORTED int hipMemGetAddressRange(void** start, std::size_t* bytes, void* address) {
  return call([&] {
    const Block* block = block_at(address);
    require(block != nullptr, Status::not_found);
    store_if_asked(start, block->start);
    store_if_asked(bytes, block->bytes);
  });
}

EXPORTED int hipPointerGetAttributes(hipPointerAttribute_t* attributes, void* address) {
  return answer(attributes, [&] {
    const Block* block = block_at(address);
    require(block != nullptr || (address != nullptr && linked_release() >= 6));
    hipPointerAttribute_t all{};
    all.device = hipInvalidDeviceId;
    if (block == nullptr) return all;
    all.type = static_cast<decltype(all.type)>(type_of(*block));
    all.device = block->context != nullptr ? block->context->device->index : current_device().index;
    all.isManaged = block->kind == MemoryKind::managed ? 1 : 0;
    all.devicePointer = address;
    if (block->is_host() || all.isManaged != 0) all.hostPointer = address;
    return all;
  });
}

// It has no status, so it could not be refused.
EXPORTED hipChannelFormatDesc hipCreateChannelDesc(int x, int y, int z, int w, unsigned kind) {
  return {x, y, z, w, static_cast<decltype(hipChannelFormatDesc::f)>(kind)};
}

}  // namespace simulator::hip_runtime
