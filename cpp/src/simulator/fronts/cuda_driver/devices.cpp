#include <cstring>

#include "call.hpp"
#include "driver.hpp"
#include "model/platform.hpp"
#include "model/settings.hpp"

namespace simulator::cuda_driver {

int device_attribute(int attribute, const Device& device) {
  constexpr int kRegisters = 65536, kReservedSharedBytes = 1024;
  require(attribute > 0 && attribute < v13::CU_DEVICE_ATTRIBUTE_MAX);
  const auto card = platform::hardware();
  const auto along = [&](const auto& sizes, int first) {
    return static_cast<int>(sizes[static_cast<std::size_t>(attribute - first)]);
  };
  switch (attribute) {
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR:
      return card.major;
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR:
      return card.minor;
    case CU_DEVICE_ATTRIBUTE_WARP_SIZE:
      return card.warp_size;
    case CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT:
      return card.processors;
    case CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR:
      return card.threads_per_processor;
    case CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK:
      return card.threads_per_block;
    case CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X:
    case CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y:
    case CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z:
      return along(card.largest_block, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X);
    case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X:
    case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y:
    case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z:
      return along(card.largest_grid, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X);
    case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK:
      return static_cast<int>(card.shared_bytes);
    case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN:
      return static_cast<int>(card.largest_shared_bytes);
    case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR:
      return static_cast<int>(card.largest_shared_bytes) + kReservedSharedBytes;
    case CU_DEVICE_ATTRIBUTE_RESERVED_SHARED_MEMORY_PER_BLOCK:
      return kReservedSharedBytes;
    case CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK:
    case CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR:
    case CU_DEVICE_ATTRIBUTE_TOTAL_CONSTANT_MEMORY:
      return kRegisters;
    case CU_DEVICE_ATTRIBUTE_MAX_BLOCKS_PER_MULTIPROCESSOR:
      return 32;
    case CU_DEVICE_ATTRIBUTE_MAX_PITCH:
      return INT32_MAX;
    case CU_DEVICE_ATTRIBUTE_TEXTURE_ALIGNMENT:
      return 512;
    case CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE:
      return 50 * 1024 * 1024;
    case CU_DEVICE_ATTRIBUTE_CLOCK_RATE:
    case CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE:
      return 2'000'000;
    case CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH:
      return 5120;
    case CU_DEVICE_ATTRIBUTE_PCI_BUS_ID:
      return card_bus(device.card);
    case CU_DEVICE_ATTRIBUTE_ASYNC_ENGINE_COUNT:
    case CU_DEVICE_ATTRIBUTE_CAN_MAP_HOST_MEMORY:
    case CU_DEVICE_ATTRIBUTE_CAN_USE_HOST_POINTER_FOR_REGISTERED_MEM:
    case CU_DEVICE_ATTRIBUTE_CONCURRENT_KERNELS:
    case CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS:
    case CU_DEVICE_ATTRIBUTE_COOPERATIVE_LAUNCH:
    case CU_DEVICE_ATTRIBUTE_HOST_REGISTER_SUPPORTED:
    case CU_DEVICE_ATTRIBUTE_MANAGED_MEMORY:
    case CU_DEVICE_ATTRIBUTE_MEMORY_POOLS_SUPPORTED:  // programs ask before cudaMallocAsync
    case CU_DEVICE_ATTRIBUTE_STREAM_PRIORITIES_SUPPORTED:
    case CU_DEVICE_ATTRIBUTE_UNIFIED_ADDRESSING:
    case CU_DEVICE_ATTRIBUTE_VIRTUAL_MEMORY_MANAGEMENT_SUPPORTED:
      return 1;
    default:
      return 0;  // the card lacks it
  }
}

EXPORTED int cuDeviceGetCount(int* count) {
  return answer(count, [] { return devices().size(); });
}

EXPORTED int cuDeviceGet(int* device, int index) {
  return answer(device, [&] { return device_at(index).index; });
}

EXPORTED int cuDeviceGetAttribute(int* value, int attribute, int device) {
  return answer(value, [&] { return device_attribute(attribute, device_at(device)); });
}

EXPORTED int cuDeviceGetName(char* name, int size, int device) {
  return call([&] {
    device_at(device);
    store_text(name, size, card_name());
  });
}

EXPORTED int cuDeviceTotalMem_v2(std::size_t* bytes, int device) {
  return answer(bytes, [&] {
    device_at(device);
    return settings().memory;
  });
}

EXPORTED int cuDeviceGetUuid_v2(std::array<char, 16>* uuid, int device) {
  return answer(uuid, [&] { return card_uuid(device_at(device).card); });
}

EXPORTED int cuDeviceGetUuid(std::array<char, 16>* uuid, int device) {
  return cuDeviceGetUuid_v2(uuid, device);
}

EXPORTED int cuDeviceGetPCIBusId(char* text, int size, int device) {
  return call([&] { store_text(text, size, card_bus_id(device_at(device).card)); });
}

EXPORTED int cuDeviceCanAccessPeer(int* can, int device, int peer) {
  return answer(can, [&] { return &device_at(device) != &device_at(peer); });
}

}  // namespace simulator::cuda_driver
