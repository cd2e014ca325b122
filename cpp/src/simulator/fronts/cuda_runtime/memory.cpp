#include "model/memory.hpp"

#include "call.hpp"
#include "model/ledger.hpp"
#include "model/settings.hpp"
#include "model/stream.hpp"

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

EXPORTED int cudaMemGetInfo(std::size_t* free, std::size_t* total) {
  return call([&] {
    store_if_asked(free, free_bytes(current_context().device->card));
    store_if_asked(total, settings().memory);
  });
}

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

EXPORTED int cudaMallocAsync(void** start, std::size_t bytes, Handle stream) {
  return answer(start, [&] { return allocate_in_stream(bytes, stream); });
}
PER_THREAD(cudaMallocAsync, _ptsz, 3)

EXPORTED int cudaFreeAsync(void* start, Handle stream) {
  return call([&] { release_in_stream(start, stream); });
}
PER_THREAD(cudaFreeAsync, _ptsz, 2)

EXPORTED int cudaHostAlloc(void** start, std::size_t bytes, unsigned /*flags*/) {
  return answer(start, [&] { return allocate(MemoryKind::pinned, bytes); });
}

EXPORTED int cudaMallocHost(void** start, std::size_t bytes) {
  return answer(start, [&] { return allocate(MemoryKind::pinned, bytes); });
}

EXPORTED int cudaFreeHost(void* start) {
  return call([&] { release(MemoryKind::pinned, start); });
}

EXPORTED int cudaHostRegister(void* start, std::size_t bytes, unsigned /*flags*/) {
  return call([&] { register_host(start, bytes); });
}

EXPORTED int cudaHostUnregister(void* start) {
  return call([&] { unregister_host(start); });
}

EXPORTED int cudaHostGetDevicePointer(void** result, void* address, unsigned flags) {
  return answer(result, [&] {
    current_context();
    require(flags == 0 && block_at(address) != nullptr && block_at(address)->is_host());
    return address;
  });
}

EXPORTED int cudaPointerGetAttributes(cudaPointerAttributes* attributes, void* address) {
  return answer(attributes, [&] { return attributes_of(address); });
}

// It has no status, so it could not be refused.
EXPORTED cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, unsigned kind) {
  return {x, y, z, w, static_cast<decltype(cudaChannelFormatDesc::f)>(kind)};
}

}  // namespace simulator::cuda_runtime
