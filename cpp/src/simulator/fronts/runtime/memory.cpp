#include "model/memory.hpp"
#include "model/ledger.hpp"
#include "model/settings.hpp"
#include "runtime.hpp"

namespace simulator::runtime {

EXPORTED int API(MemGetInfo)(std::size_t* free, std::size_t* total) {
  return call([&] {
    store_if_asked(free, free_bytes(current_context().device->card));
    store_if_asked(total, settings().memory);
  });
}

EXPORTED int API(MallocAsync)(void** start, std::size_t bytes, Handle stream) {
  return answer(start, [&] { return allocate_in_stream(bytes, stream); });
}
API_PER_THREAD(MallocAsync, _ptsz, 3)

EXPORTED int API(FreeAsync)(void* start, Handle stream) {
  return call([&] { release_in_stream(start, stream); });
}
API_PER_THREAD(FreeAsync, _ptsz, 2)

EXPORTED int API(HostAlloc)(void** start, std::size_t bytes, unsigned /*flags*/) {
  return answer(start, [&] { return allocate(MemoryKind::pinned, bytes); });
}

EXPORTED int API(MallocHost)(void** start, std::size_t bytes) {
  return answer(start, [&] { return allocate(MemoryKind::pinned, bytes); });
}

EXPORTED int API(HostRegister)(void* start, std::size_t bytes, unsigned /*flags*/) {
  return call([&] { register_host(start, bytes); });
}

EXPORTED int API(HostUnregister)(void* start) {
  return call([&] { unregister_host(start); });
}

EXPORTED int API(HostGetDevicePointer)(void** result, void* address, unsigned flags) {
  return answer(result, [&] {
    current_context();
    require(flags == 0 && block_at(address) != nullptr && block_at(address)->is_host());
    return address;
  });
}

}  // namespace simulator::runtime
