// A device's address is an integer in this API, and is passed just as a pointer is.
#include "model/memory.hpp"

#include "call.hpp"
#include "model/ledger.hpp"
#include "model/settings.hpp"
#include "model/virtual_memory.hpp"

namespace simulator::cuda_driver {
namespace {

void* allocate_some(MemoryKind kind, std::size_t bytes) {
  current_context();
  if (bytes == 0) refuse(Status::invalid_value, "The size must not be zero");
  return allocate(kind, bytes);
}

const Block& find_block(const void* address, Status otherwise) {
  devices();
  require(block_at(address) != nullptr, otherwise);
  return *block_at(address);
}

void store_pointer_attribute(void* result, int attribute, void* address) {
  const Block& block = find_block(address, Status::invalid_value);
  const Context& context = block.context != nullptr ? *block.context : current_context();
  const auto store = [&](auto value) { *static_cast<decltype(value)*>(result) = value; };
  require(result != nullptr);
  switch (attribute) {
    case CU_POINTER_ATTRIBUTE_CONTEXT:
      return store(context.handle);
    case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL:
      return store(context.device->index);
    case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
      return store(block.is_host() ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE);
    case CU_POINTER_ATTRIBUTE_HOST_POINTER:
      require(block.is_host() || block.kind == MemoryKind::managed);
      return store(address);
    case CU_POINTER_ATTRIBUTE_DEVICE_POINTER:
      return store(address);
    case CU_POINTER_ATTRIBUTE_IS_MANAGED:
      return store(block.kind == MemoryKind::managed);
    case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR:
      return store(block.start);
    case CU_POINTER_ATTRIBUTE_RANGE_SIZE:
      return store(block.bytes);
    default:
      not_modelled("this attribute of cuPointerGetAttribute");
  }
}

}  // namespace

EXPORTED int cuMemGetInfo_v2(std::size_t* free, std::size_t* total) {
  return call([&] {
    store_if_asked(free, free_bytes(current_context().device->card));
    store_if_asked(total, settings().memory);
  });
}

EXPORTED int cuMemAlloc_v2(void** start, std::size_t bytes) {
  return answer(start, [&] { return allocate_some(MemoryKind::device, bytes); });
}

EXPORTED int cuMemAllocManaged(void** start, std::size_t bytes, unsigned /*flags*/) {
  return answer(start, [&] { return allocate_some(MemoryKind::managed, bytes); });
}

EXPORTED int cuMemFree_v2(void* start) {
  return call([&] { release(MemoryKind::device, start); });
}

EXPORTED int cuMemAllocAsync(void** start, std::size_t bytes, Handle stream) {
  return answer(start, [&] { return allocate_in_stream(bytes, stream); });
}
PER_THREAD(cuMemAllocAsync, _ptsz, 3)

EXPORTED int cuMemFreeAsync(void* start, Handle stream) {
  return call([&] { release_in_stream(start, stream); });
}
PER_THREAD(cuMemFreeAsync, _ptsz, 2)

EXPORTED int cuMemHostAlloc(void** start, std::size_t bytes, unsigned /*flags*/) {
  return answer(start, [&] { return allocate(MemoryKind::pinned, bytes); });
}

EXPORTED int cuMemAllocHost_v2(void** start, std::size_t bytes) {
  return answer(start, [&] { return allocate(MemoryKind::pinned, bytes); });
}

EXPORTED int cuMemFreeHost(void* start) {
  return call([&] { release(MemoryKind::pinned, start); });
}

EXPORTED int cuMemHostRegister_v2(void* start, std::size_t bytes, unsigned /*flags*/) {
  return call([&] { register_host(start, bytes); });
}

EXPORTED int cuMemHostUnregister(void* start) {
  return call([&] { unregister_host(start); });
}

EXPORTED int cuMemHostGetDevicePointer_v2(void** result, void* address, unsigned flags) {
  return answer(result, [&] {
    current_context();
    require(flags == 0 && find_block(address, Status::invalid_value).is_host());
    return address;
  });
}

EXPORTED int cuMemGetAddressRange_v2(void** start, std::size_t* bytes, void* address) {
  return call([&] {
    const Block& block = find_block(address, Status::not_found);
    store_if_asked(start, block.start);
    store_if_asked(bytes, block.bytes);
  });
}

EXPORTED int cuPointerGetAttribute(void* result, int attribute, void* address) {
  return call([&] { store_pointer_attribute(result, attribute, address); });
}

EXPORTED int cuMemGetAllocationGranularity(std::size_t* bytes, const void* /*properties*/,
                                           int /*option*/) {
  return answer(bytes, [] { return kGranularity; });
}

EXPORTED int cuMemAddressReserve(void** start, std::size_t bytes, std::size_t alignment,
                                 void* /*wish*/, unsigned long long /*flags*/) {
  return answer(start, [&] {
    if (alignment > kGranularity) not_modelled("so large an alignment in cuMemAddressReserve");
    return reserve_addresses(bytes);
  });
}

EXPORTED int cuMemAddressFree(void* start, std::size_t bytes) {
  return call([&] { free_addresses(start, bytes); });
}

EXPORTED int cuMemCreate(Handle* memory, std::size_t bytes, const CUmemAllocationProp* properties,
                         unsigned long long flags) {
  return answer(memory, [&] {
    require(properties != nullptr && flags == 0);
    if (properties->location_type != CU_MEM_LOCATION_TYPE_DEVICE) {
      not_modelled("cuMemCreate of host memory");
    }
    return create_physical(device_at(properties->location_id), bytes);
  });
}

EXPORTED int cuMemRelease(Handle memory) {
  return call([&] { release_physical(memory); });
}

EXPORTED int cuMemMap(void* start, std::size_t bytes, std::size_t offset, Handle memory,
                      unsigned long long flags) {
  return call([&] {
    require(offset == 0 && flags == 0);
    map_physical(start, bytes, memory);
  });
}

EXPORTED int cuMemSetAccess(void* start, std::size_t bytes, const void* /*rights*/,
                            std::size_t /*count*/) {
  return call([&] { require(is_reachable(start, bytes)); });
}

EXPORTED int cuMemUnmap(void* start, std::size_t bytes) {
  return call([&] { unmap_physical(start, bytes); });
}

}  // namespace simulator::cuda_driver
