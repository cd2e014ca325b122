#include <cstring>
#include <map>

#include "hip.hpp"
#include "model/capture.hpp"
#include "model/platform.hpp"
#include "model/settings.hpp"
#include "model/stream.hpp"

namespace simulator::hip_runtime {
namespace {

// The fields that both layouts have.
template <class Properties>
Properties properties_of(const Device& device) {
  const auto card = platform::hardware();
  Properties all{};
  store_text(all.name, sizeof all.name, card_name());
  store_text(all.gcnArchName, sizeof all.gcnArchName, target_of_card());
  all.totalGlobalMem = settings().memory;
  all.major = card.major;
  all.minor = card.minor;
  all.pciBusID = card_bus(device.card);
  all.warpSize = card.warp_size;
  all.multiProcessorCount = card.processors;
  all.maxThreadsPerMultiProcessor = card.threads_per_processor;
  all.maxThreadsPerBlock = card.threads_per_block;
  std::copy(card.largest_block.begin(), card.largest_block.end(), all.maxThreadsDim);
  std::fill_n(all.maxGridSize, 3, 65536);
  all.maxGridSize[0] = INT32_MAX;
  all.sharedMemPerBlock = all.maxSharedMemoryPerMultiProcessor = card.shared_bytes;
  all.totalConstMem = all.memPitch = INT32_MAX;
  all.regsPerBlock = 65536;
  all.l2CacheSize = 8 * 1024 * 1024;
  all.clockRate = all.memoryClockRate = 1'600'000;
  all.memoryBusWidth = 4096;
  all.canMapHostMemory = all.concurrentKernels = all.cooperativeLaunch = 1;
  all.managedMemory = all.concurrentManagedAccess = 1;
  return all;
}

hipDeviceProp_tR0600 newer_properties_of(const Device& device) {
  auto all = properties_of<hipDeviceProp_tR0600>(device);
  std::memcpy(all.uuid, unique_id(device.card).data(), sizeof all.uuid);
  all.sharedMemPerBlockOptin = all.sharedMemPerMultiprocessor = all.sharedMemPerBlock;
  all.regsPerMultiprocessor = all.regsPerBlock;
  all.maxBlocksPerMultiProcessor = all.maxThreadsPerMultiProcessor / all.maxThreadsPerBlock;
  all.unifiedAddressing = all.hostRegisterSupported = all.streamPrioritiesSupported = 1;
  return all;
}

// What is not listed is a feature that the card lacks.
std::map<int, std::int64_t> attributes_of(const Device& device) {
  const auto all = newer_properties_of(device);
  return {{hipDeviceAttributeComputeCapabilityMajor, all.major},
          {hipDeviceAttributeComputeCapabilityMinor, all.minor},
          {hipDeviceAttributePciBusId, all.pciBusID},
          {hipDeviceAttributeWarpSize, all.warpSize},
          {hipDeviceAttributeMultiprocessorCount, all.multiProcessorCount},
          {hipDeviceAttributeMaxThreadsPerMultiProcessor, all.maxThreadsPerMultiProcessor},
          {hipDeviceAttributeMaxThreadsPerBlock, all.maxThreadsPerBlock},
          {hipDeviceAttributeMaxBlocksPerMultiProcessor, all.maxBlocksPerMultiProcessor},
          {hipDeviceAttributeMaxBlockDimX, all.maxThreadsDim[0]},
          {hipDeviceAttributeMaxBlockDimY, all.maxThreadsDim[1]},
          {hipDeviceAttributeMaxBlockDimZ, all.maxThreadsDim[2]},
          {hipDeviceAttributeMaxGridDimX, all.maxGridSize[0]},
          {hipDeviceAttributeMaxGridDimY, all.maxGridSize[1]},
          {hipDeviceAttributeMaxGridDimZ, all.maxGridSize[2]},
          {hipDeviceAttributeMaxSharedMemoryPerBlock, all.sharedMemPerBlock},
          {hipDeviceAttributeSharedMemPerBlockOptin, all.sharedMemPerBlockOptin},
          {hipDeviceAttributeSharedMemPerMultiprocessor, all.sharedMemPerMultiprocessor},
          {hipDeviceAttributeMaxSharedMemoryPerMultiprocessor, all.sharedMemPerMultiprocessor},
          {hipDeviceAttributeTotalConstantMemory, all.totalConstMem},
          {hipDeviceAttributeMaxPitch, all.memPitch},
          {hipDeviceAttributeMaxRegistersPerBlock, all.regsPerBlock},
          {hipDeviceAttributeMaxRegistersPerMultiprocessor, all.regsPerMultiprocessor},
          {hipDeviceAttributeL2CacheSize, all.l2CacheSize},
          {hipDeviceAttributeClockRate, all.clockRate},
          {hipDeviceAttributeMemoryClockRate, all.memoryClockRate},
          {hipDeviceAttributeMemoryBusWidth, all.memoryBusWidth},
          {hipDeviceAttributeCanMapHostMemory, all.canMapHostMemory},
          {hipDeviceAttributeConcurrentKernels, all.concurrentKernels},
          {hipDeviceAttributeCooperativeLaunch, all.cooperativeLaunch},
          {hipDeviceAttributeManagedMemory, all.managedMemory},
          {hipDeviceAttributeConcurrentManagedAccess, all.concurrentManagedAccess},
          {hipDeviceAttributeUnifiedAddressing, all.unifiedAddressing},
          {hipDeviceAttributeHostRegisterSupported, all.hostRegisterSupported},
          {hipDeviceAttributeStreamPrioritiesSupported, all.streamPrioritiesSupported}};
}

}  // namespace

void check_nothing_captures(Status status) {
  bool has_spoilt = false;
  for (const auto& device : devices()) {
    try {
      check_nothing_captures_in(*device.primary);
    } catch (const Refusal&) {
      has_spoilt = true;
    }
  }
  require(!has_spoilt, status);
}

EXPORTED int hipInit(unsigned flags) {
  return call([&] { require(flags == 0); });
}

EXPORTED int hipDeviceGet(int* device, int index) {
  return answer(device, [&] { return device_at(index).index; });
}

EXPORTED int hipGetDeviceFlags(unsigned* flags) {
  return answer(flags, [] { return current_device().primary->flags; });
}

EXPORTED int hipGetDevicePropertiesR0600(hipDeviceProp_tR0600* properties, int device) {
  return answer(properties, [&] { return newer_properties_of(device_at(device)); });
}

EXPORTED int hipGetDevicePropertiesR0000(hipDeviceProp_tR0000* properties, int device) {
  return answer(properties, [&] { return properties_of<hipDeviceProp_tR0000>(device_at(device)); });
}

// Since ROCm 6 the header renames it, so only older programs ask for this name.
EXPORTED int hipGetDeviceProperties(hipDeviceProp_tR0000* properties, int device) {
  return hipGetDevicePropertiesR0000(properties, device);
}

EXPORTED int hipDeviceGetAttribute(int* value, int attribute, int device) {
  return answer(value, [&] {
    auto all = attributes_of(device_at(device));
    require((attribute >= 0 && attribute < hipDeviceAttributeCudaCompatibleEnd) ||
            (attribute >= hipDeviceAttributeAmdSpecificBegin &&
             attribute <= hipDeviceAttributeAmdSpecificEnd));
    return all[attribute];
  });
}

EXPORTED int hipDeviceGetName(char* name, int size, int device) {
  return call([&] { store_text(name, size, newer_properties_of(device_at(device)).name); });
}

EXPORTED int hipDeviceGetUuid(char* uuid, int device) {
  return call([&] {
    const auto digits = unique_id(device_at(device).card);
    require(uuid != nullptr);
    digits.copy(uuid, digits.size());
  });
}

EXPORTED int hipDeviceTotalMem(std::size_t* bytes, int device) {
  return answer(bytes, [&] { return newer_properties_of(device_at(device)).totalGlobalMem; });
}

EXPORTED int hipDevicePrimaryCtxGetState(int device, unsigned* flags, int* is_active) {
  return call([&] {
    store_if_asked(flags, device_at(device).primary->flags);
    store_if_asked(is_active, device_at(device).primary->is_active);
  });
}

EXPORTED int hipDeviceSynchronize() {
  return call([] {
    check_nothing_captures(Status::capture_unsupported);
    synchronize_context(current_context());
  });
}

}  // namespace simulator::hip_runtime
