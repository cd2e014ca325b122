#include "call.hpp"
#include "model/device.hpp"
#include "model/ledger.hpp"
#include "model/platform.hpp"
#include "model/settings.hpp"

namespace simulator::nvml {
namespace {

struct Cards : std::vector<Handle> {
  Cards() { std::generate_n(std::back_inserter(*this), settings().card_count, new_handle); }
};

Handle handle_of(int card, int otherwise) {
  demand(card >= 0 && card < settings().card_count, otherwise);
  return the<Cards>()[static_cast<std::size_t>(card)];
}

template <class Memory>
Memory memory_of(Handle device) {
  Memory memory{};
  memory.total = settings().memory;
  memory.free = free_bytes(card_of(device));
  memory.used = memory.total - memory.free;
  return memory;
}

}  // namespace

int card_of(Handle device) {
  const auto& cards = the<Cards>();
  const auto found = std::find(cards.begin(), cards.end(), device);
  require(found != cards.end());
  return static_cast<int>(found - cards.begin());
}

EXPORTED int nvmlDeviceGetCount_v2(unsigned* count) {
  return answer(count, [] { return settings().card_count; });
}

EXPORTED int nvmlDeviceGetHandleByIndex_v2(int index, Handle* device) {
  return answer(device, [&] { return handle_of(index, NVML_ERROR_INVALID_ARGUMENT); });
}

EXPORTED int nvmlDeviceGetHandleByPciBusId_v2(const char* bus_id, Handle* device) {
  return answer(device, [&] { return handle_of(card_at(bus_id), NVML_ERROR_NOT_FOUND); });
}

EXPORTED int nvmlDeviceGetHandleByUUID(const char* uuid, Handle* device) {
  return answer(device, [&] {
    require(uuid != nullptr);
    int card = settings().card_count - 1;
    while (card >= 0 && card_uuid_text(card) != uuid) --card;
    return handle_of(card, NVML_ERROR_NOT_FOUND);
  });
}

EXPORTED int nvmlDeviceGetIndex(Handle device, unsigned* index) {
  return answer(index, [&] { return card_of(device); });
}

EXPORTED int nvmlDeviceGetName(Handle device, char* name, unsigned size) {
  return call([&] {
    card_of(device);
    store_whole_text(name, size, card_name());
  });
}

EXPORTED int nvmlDeviceGetUUID(Handle device, char* uuid, unsigned size) {
  return call([&] { store_whole_text(uuid, size, card_uuid_text(card_of(device))); });
}

EXPORTED int nvmlDeviceGetPciInfo_v3(Handle device, nvmlPciInfo_t* result) {
  return answer(result, [&] {
    const int card = card_of(device);
    nvmlPciInfo_t info{};
    info.bus = static_cast<unsigned>(card_bus(card));
    store_text(info.busIdLegacy, sizeof info.busIdLegacy, card_bus_id(card));
    store_text(info.busId, sizeof info.busId, "0000" + card_bus_id(card));
    return info;
  });
}

EXPORTED int nvmlDeviceGetCudaComputeCapability(Handle device, int* major, int* minor) {
  return call([&] {
    card_of(device);
    require(major != nullptr && minor != nullptr);
    *major = platform::hardware().major;
    *minor = platform::hardware().minor;
  });
}

EXPORTED int nvmlDeviceGetMemoryInfo(Handle device, nvmlMemory_t* memory) {
  return answer(memory, [&] { return memory_of<nvmlMemory_t>(device); });
}

EXPORTED int nvmlDeviceGetMemoryInfo_v2(Handle device, nvmlMemory_v2_t* result) {
  return answer(result, [&] {
    auto memory = memory_of<nvmlMemory_v2_t>(device);
    memory.version = result->version;
    return memory;
  });
}

// A real card without NVLink or a fabric answers the same, so these pass without a word.
EXPORTED int nvmlDeviceGetNvLinkRemoteDeviceType() { return NVML_ERROR_NOT_SUPPORTED; }
EXPORTED int nvmlDeviceGetGpuFabricInfoV() { return NVML_ERROR_NOT_SUPPORTED; }

}  // namespace simulator::nvml
