#include "hip.hpp"
#include "images.hpp"
#include "model/event.hpp"
#include "model/launch.hpp"
#include "model/platform.hpp"

namespace simulator::hip_runtime {
namespace {

double volume(Dim3 size) { return 1.0 * size.x * size.y * size.z; }

// The card counts a grid in threads, and not in blocks.
void launch_grid(const void* kernel, const Launch& launch, void** arguments) {
  const auto fits = [&](unsigned Dim3::* axis) {
    return std::uint64_t{launch.grid.*axis} * launch.block.*axis <= UINT32_MAX;
  };
  require(fits(&Dim3::x) && fits(&Dim3::y) && fits(&Dim3::z), Status::invalid_configuration);
  launch_kernel(kernel, launch, arguments);
}

}  // namespace

EXPORTED int hipLaunchKernel(const void* kernel, Dim3 grid, Dim3 block, void** arguments,
                             std::size_t shared_bytes, Handle stream) {
  return call([&] { launch_grid(kernel, {grid, block, shared_bytes, stream}, arguments); });
}
PER_THREAD(hipLaunchKernel, _spt, 6)

EXPORTED int hipExtLaunchKernel(const void* kernel, Dim3 grid, Dim3 block, void** arguments,
                                std::size_t shared_bytes, Handle stream, Handle before,
                                Handle after, int /*flags*/) {
  return call([&] {
    if (before != nullptr) record_event(before, stream);
    launch_grid(kernel, {grid, block, shared_bytes, stream}, arguments);
    if (after != nullptr) record_event(after, stream);
  });
}

EXPORTED int hipLaunchCooperativeKernel(const void* kernel, Dim3 grid, Dim3 block, void** arguments,
                                        unsigned shared_bytes, Handle stream) {
  return call([&] {
    const int on_each =
        blocks_per_processor(kernel, static_cast<int>(block.x * block.y * block.z), shared_bytes);
    require(on_each == 0 || volume(grid) <= on_each * platform::hardware().processors,
            static_cast<Status>(hipErrorCooperativeLaunchTooLarge));
    launch_grid(kernel, {grid, block, shared_bytes, stream}, arguments);
  });
}
PER_THREAD(hipLaunchCooperativeKernel, _spt, 6)

EXPORTED int hipFuncGetAttributes(hipFuncAttributes* attributes, const void* kernel) {
  return answer(attributes, [&] {
    hipFuncAttributes all{};
    all.maxDynamicSharedSizeBytes = static_cast<int>(allowed_shared_bytes(*find_kernel(kernel)));
    all.maxThreadsPerBlock = platform::hardware().threads_per_block;
    return all;
  });
}

// They have no status, and give null for what is no kernel.
EXPORTED const char* hipKernelNameRef(const void* kernel) {
  const char* name = nullptr;
  enter([&] { name = from_handle<Kernel>(kernel)->name.c_str(); });
  return name;
}
EXPORTED const char* hipKernelNameRefByPtr(const void* kernel, Handle /*stream*/) {
  return hipKernelNameRef(kernel);
}

// The other attributes are hints.
EXPORTED int hipFuncSetAttribute(const void* kernel, int attribute, int value) {
  return call([&] {
    find_kernel(kernel);
    if (attribute == hipFuncAttributeMaxDynamicSharedMemorySize) allow_shared_bytes(kernel, value);
  });
}

EXPORTED int hipModuleLoadData(Handle* module, const void* image) {
  return answer(module, [&] {
    require(image != nullptr);
    const Image found = read_image(image);
    if (found.is_compressed) not_modelled("loading a compressed module");
    require(!found.bytes.empty(), Status::invalid_image);
    require(platform::has_code_for_card(image), Status::no_code_for_card);
    Handle handle = add_module(nullptr);
    const auto loaded = from_handle<Module>(handle);
    loaded->image = loaded->own_image.assign(found.bytes).c_str();
    return handle;
  });
}

EXPORTED int hipModuleLoadDataEx(Handle* module, const void* image, unsigned /*count*/,
                                 int* /*options*/, void** /*values*/) {
  return hipModuleLoadData(module, image);
}

EXPORTED int hipModuleUnload(Handle module) {
  return call([&] { remove_module(module); });
}

EXPORTED int hipModuleGetFunction(Handle* kernel, Handle module, const char* name) {
  return answer(kernel, [&] {
    require(name != nullptr && *name != '\0');
    // Each kernel has a descriptor among the symbols.
    const auto symbol = '\0' + std::string(name) + ".kd" + '\0';
    require(from_handle<Module>(module)->own_image.find(symbol) != std::string::npos,
            Status::not_found);
    Handle found = new_handle();
    add_kernel(module, found, name);
    return found;
  });
}

EXPORTED int hipModuleLaunchKernel(Handle kernel, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                                   unsigned block_x, unsigned block_y, unsigned block_z,
                                   unsigned shared_bytes, Handle stream, void** arguments,
                                   void** packed) {
  return call([&] {
    const Dim3 grid{grid_x, grid_y, grid_z}, block{block_x, block_y, block_z};
    // Here a bad shape is a bad value.
    require(volume(grid) * volume(block) > 0 &&
            volume(block) <= platform::hardware().threads_per_block);
    require(arguments == nullptr || packed == nullptr);
    from_handle<Kernel>(kernel);
    launch_grid(kernel, {grid, block, shared_bytes, stream}, arguments);
  });
}

}  // namespace simulator::hip_runtime
