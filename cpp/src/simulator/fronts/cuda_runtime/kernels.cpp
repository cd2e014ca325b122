// A kernel is known by the address of its twin on the host, and that is its handle too.
#include "call.hpp"
#include "fronts/cuda_driver/driver.hpp"
#include "model/launch.hpp"
#include "model/platform.hpp"

namespace simulator::cuda_runtime {

EXPORTED int cudaLaunchKernel(const void* kernel, Dim3 grid, Dim3 block, void** arguments,
                              std::size_t shared_bytes, Handle stream) {
  return call([&] { launch_kernel(kernel, {grid, block, shared_bytes, stream}, arguments); });
}
PER_THREAD(cudaLaunchKernel, _ptsz, 6)

EXPORTED int cudaLaunchCooperativeKernel(const void* kernel, Dim3 grid, Dim3 block,
                                         void** arguments, std::size_t shared_bytes,
                                         Handle stream) {
  return call([&] {
    const auto threads = static_cast<int>(block.x * block.y * block.z);
    const int at_once =
        blocks_per_processor(kernel, threads, shared_bytes) * platform::hardware().processors;
    require(at_once == 0 || 1.0 * grid.x * grid.y * grid.z <= at_once,
            static_cast<Status>(cudaErrorCooperativeLaunchTooLarge));
    launch_kernel(kernel, {grid, block, shared_bytes, stream}, arguments);
  });
}
PER_THREAD(cudaLaunchCooperativeKernel, _ptsz, 6)

EXPORTED int cudaLaunchKernelExC(const cudaLaunchConfig_t* launch, const void* kernel,
                                 void** arguments) {
  return call([&] {
    require(launch != nullptr);
    launch_kernel(kernel,
                  {{launch->gridDim_x, launch->gridDim_y, launch->gridDim_z},
                   {launch->blockDim_x, launch->blockDim_y, launch->blockDim_z},
                   launch->dynamicSmemBytes,
                   launch->stream},
                  arguments);
  });
}
PER_THREAD(cudaLaunchKernelExC, _ptsz, 3)

EXPORTED int cudaGetKernel(const void** handle, const void* kernel) {
  return answer(handle, [&] {
    find_kernel(kernel);
    return kernel;
  });
}

EXPORTED int cudaGetFuncBySymbol(const void** handle, const void* kernel) {
  return cudaGetKernel(handle, kernel);
}

EXPORTED int cudaFuncGetName(const char** name, const void* kernel) {
  return answer(name,
                [&] { return from_handle<Kernel>(kernel, Status::invalid_kernel)->name.c_str(); });
}

EXPORTED int cudaFuncGetAttributes(cudaFuncAttributes* attributes, const void* kernel) {
  return answer(attributes, [&] {
    const auto card = platform::hardware();
    cudaFuncAttributes all{};
    all.maxDynamicSharedSizeBytes = static_cast<int>(allowed_shared_bytes(*find_kernel(kernel)));
    all.maxThreadsPerBlock = card.threads_per_block;
    all.numRegs = cuda_driver::kRegistersPerThread;
    all.ptxVersion = all.binaryVersion = card.major * 10 + card.minor;
    return all;
  });
}

EXPORTED int cudaFuncSetAttribute(const void* kernel, int attribute, int value) {
  return call([&] { cuda_driver::set_kernel_attribute(attribute, kernel, value); });
}

EXPORTED int cudaKernelSetAttributeForDevice(const void* kernel, int attribute, int value,
                                             int /*device*/) {
  return cudaFuncSetAttribute(kernel, attribute, value);
}

EXPORTED int cudaLibraryLoadData(Handle* library, const void* image, int* /*jit_options*/,
                                 void** /*jit_values*/, unsigned /*jit_count*/, int* /*options*/,
                                 void** /*values*/, unsigned /*count*/) {
  return answer(library, [&] { return cuda_driver::load_module(image); });
}

EXPORTED int cudaLibraryGetKernel(Handle* kernel, Handle library, const char* name) {
  return answer(kernel, [&] { return cuda_driver::kernel_named(library, name); });
}

EXPORTED int cudaLibraryUnload(Handle library) {
  return call([&] { remove_module(library); });
}

}  // namespace simulator::cuda_runtime
