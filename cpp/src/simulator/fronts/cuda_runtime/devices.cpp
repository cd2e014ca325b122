#include <cstring>

#include "call.hpp"
#include "fronts/cuda_driver/driver.hpp"
#include "model/settings.hpp"
#include "model/stream.hpp"

namespace simulator::cuda_runtime {
namespace {

template <class Properties>
Properties properties_of(const Device& device) {
  Properties all{};
  const auto fill = [&](auto& field, int attribute) {
    field = static_cast<std::remove_reference_t<decltype(field)>>(
        cuda_driver::device_attribute(attribute, device));
  };
  store_text(all.name, sizeof all.name, card_name());
  std::memcpy(all.uuid, card_uuid(device.card).data(), sizeof all.uuid);
  all.totalGlobalMem = settings().memory;
  for (int axis = 0; axis < 3; ++axis) {
    fill(all.maxThreadsDim[axis], cudaDevAttrMaxBlockDimX + axis);
    fill(all.maxGridSize[axis], cudaDevAttrMaxGridDimX + axis);
  }
  fill(all.major, cudaDevAttrComputeCapabilityMajor);
  fill(all.minor, cudaDevAttrComputeCapabilityMinor);
  fill(all.warpSize, cudaDevAttrWarpSize);
  fill(all.multiProcessorCount, cudaDevAttrMultiProcessorCount);
  fill(all.maxThreadsPerBlock, cudaDevAttrMaxThreadsPerBlock);
  fill(all.maxThreadsPerMultiProcessor, cudaDevAttrMaxThreadsPerMultiProcessor);
  fill(all.maxBlocksPerMultiProcessor, cudaDevAttrMaxBlocksPerMultiprocessor);
  fill(all.sharedMemPerBlock, cudaDevAttrMaxSharedMemoryPerBlock);
  fill(all.sharedMemPerBlockOptin, cudaDevAttrMaxSharedMemoryPerBlockOptin);
  fill(all.sharedMemPerMultiprocessor, cudaDevAttrMaxSharedMemoryPerMultiprocessor);
  fill(all.reservedSharedMemPerBlock, cudaDevAttrReservedSharedMemoryPerBlock);
  fill(all.regsPerBlock, cudaDevAttrMaxRegistersPerBlock);
  fill(all.regsPerMultiprocessor, cudaDevAttrMaxRegistersPerMultiprocessor);
  fill(all.totalConstMem, cudaDevAttrTotalConstantMemory);
  fill(all.memPitch, cudaDevAttrMaxPitch);
  fill(all.textureAlignment, cudaDevAttrTextureAlignment);
  fill(all.l2CacheSize, cudaDevAttrL2CacheSize);
  fill(all.memoryBusWidth, cudaDevAttrGlobalMemoryBusWidth);
  fill(all.pciBusID, cudaDevAttrPciBusId);
  fill(all.asyncEngineCount, cudaDevAttrAsyncEngineCount);
  fill(all.canMapHostMemory, cudaDevAttrCanMapHostMemory);
  fill(all.canUseHostPointerForRegisteredMem, cudaDevAttrCanUseHostPointerForRegisteredMem);
  fill(all.concurrentKernels, cudaDevAttrConcurrentKernels);
  fill(all.concurrentManagedAccess, cudaDevAttrConcurrentManagedAccess);
  fill(all.cooperativeLaunch, cudaDevAttrCooperativeLaunch);
  fill(all.hostRegisterSupported, cudaDevAttrHostRegisterSupported);
  fill(all.managedMemory, cudaDevAttrManagedMemory);
  fill(all.memoryPoolsSupported, cudaDevAttrMemoryPoolsSupported);
  fill(all.streamPrioritiesSupported, cudaDevAttrStreamPrioritiesSupported);
  fill(all.unifiedAddressing, cudaDevAttrUnifiedAddressing);
  return all;
}

}  // namespace

EXPORTED int cudaInitDevice(int device, unsigned /*device_flags*/, unsigned /*flags*/) {
  return call([&] { activate(*device_at(device).primary); });
}

EXPORTED int cudaGetDeviceFlags(unsigned* flags) {
  return answer(flags,
                [] { return current_device().primary->flags | unsigned{cudaDeviceMapHost}; });
}

EXPORTED int cudaGetDeviceProperties(v13::cudaDeviceProp* properties, int device) {
  return answer(properties, [&] { return properties_of<v13::cudaDeviceProp>(device_at(device)); });
}

// This is the name that CUDA 12's header gives it.
EXPORTED int cudaGetDeviceProperties_v2(v12::cudaDeviceProp* properties, int device) {
  return answer(properties, [&] { return properties_of<v12::cudaDeviceProp>(device_at(device)); });
}

EXPORTED int cudaDeviceGetAttribute(int* value, int attribute, int device) {
  return answer(value, [&] { return cuda_driver::device_attribute(attribute, device_at(device)); });
}

EXPORTED int cudaDeviceSynchronize() {
  return call([] { synchronize_context(current_context()); });
}

EXPORTED int cudaDeviceGetLimit(std::size_t* value, int limit) {
  return answer(value, [&] { return cuda_driver::limit_of(current_context(), limit); });
}

EXPORTED int cudaDeviceSetLimit(int limit, std::size_t value) {
  return call([&] { cuda_driver::set_limit(limit, value); });
}

EXPORTED int cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  return call([&] {
    current_context();
    store_if_asked(least, kLeastPriority);
    store_if_asked(greatest, kGreatestPriority);
  });
}

}  // namespace simulator::cuda_runtime
