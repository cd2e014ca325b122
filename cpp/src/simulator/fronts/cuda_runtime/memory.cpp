#include "model/memory.hpp"

#include "call.hpp"

namespace simulator::cuda_runtime {
namespace {

// CUDA 13 has only added reserved fields at its end.
using v12::cudaPointerAttributes;
static_assert(offsetof(v13::cudaPointerAttributes, hostPointer) ==
              offsetof(cudaPointerAttributes, hostPointer));

cudaPointerAttributes attributes_of(void* address) {
  devices();
  cudaPointerAttributes all{};
  const Block* block = block_at(address);
  if (block == nullptr) {
    all.type = cudaMemoryTypeUnregistered;
    all.device = cudaInvalidDeviceId;
    all.hostPointer = address;
    return all;
  }
  all.type = block->is_host() ? cudaMemoryTypeHost : cudaMemoryTypeDevice;
  if (block->kind == MemoryKind::managed) all.type = cudaMemoryTypeManaged;
  all.device = (block->context != nullptr ? *block->context : current_context()).device->index;
  all.devicePointer = address;
  all.hostPointer = all.type != cudaMemoryTypeDevice ? address : nullptr;
  return all;
}

}  // namespace

EXPORTED int cudaMalloc(void** start, std::size_t bytes) {
  return answer(start, [&] { return allocate(MemoryKind::device, bytes); });
}

EXPORTED int cudaMallocPitch(void** start, std::size_t* pitch, std::size_t width,
                             std::size_t height) {
  return answer(start, [&] {
    constexpr std::size_t kAlignment = 512;
    require(pitch != nullptr);
    *pitch = (width + kAlignment - 1) / kAlignment * kAlignment;
    std::size_t bytes = 0;
    require(*pitch >= width && !__builtin_mul_overflow(*pitch, height, &bytes),
            Status::out_of_memory);
    return allocate(MemoryKind::device, bytes);
  });
}

EXPORTED int cudaMallocManaged(void** start, std::size_t bytes, unsigned /*flags*/) {
  return answer(start, [&] { return allocate(MemoryKind::managed, bytes); });
}

EXPORTED int cudaFree(void* start) {
  return call([&] { release(MemoryKind::device, start); });
}

EXPORTED int cudaFreeHost(void* start) {
  return call([&] { release(MemoryKind::pinned, start); });
}

EXPORTED int cudaPointerGetAttributes(cudaPointerAttributes* attributes, void* address) {
  return answer(attributes, [&] { return attributes_of(address); });
}

// It has no status, so it could not be refused.
EXPORTED cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, unsigned kind) {
  return {x, y, z, w, static_cast<decltype(cudaChannelFormatDesc::f)>(kind)};
}

}  // namespace simulator::cuda_runtime
