// What the code that nvcc generates calls. The toolkit's crt/ headers declare these.
#include "call.hpp"
#include "model/launch.hpp"

namespace simulator::cuda_runtime {

// NOLINTBEGIN(bugprone-reserved-identifier): the names are nvcc's

EXPORTED Handle __cudaRegisterFatBinary(const void* image) {
  Handle module = nullptr;
  enter([&] { module = add_module(image); });
  return module;
}

EXPORTED void __cudaRegisterFatBinaryEnd(Handle /*module*/) {}
EXPORTED char __cudaInitModule(Handle /*module*/) { return 1; }

EXPORTED void __cudaUnregisterFatBinary(Handle module) {
  enter([&] { remove_module(module); });
}

// These three are given more arguments, which are of no use here.

EXPORTED void __cudaRegisterFunction(Handle module, const void* twin, char* /*on_device*/,
                                     const char* name) {
  enter([&] { add_kernel(module, twin, name); });
}

EXPORTED void __cudaRegisterVar(Handle module, const void* twin, char* /*on_device*/,
                                const char* name, int /*is_extern*/, std::size_t bytes) {
  enter([&] { add_variable(module, twin, name, bytes); });
}

EXPORTED void __cudaRegisterManagedVar(Handle module, void** address, char* /*on_device*/,
                                       const char* name, int /*is_extern*/, std::size_t bytes) {
  enter([&] { *address = add_managed_variable(module, name, bytes); });
}

// They serve function pointers that are shared with the host, which no kernel here calls.
EXPORTED void __cudaRegisterHostVar() {}
EXPORTED void __cudaRegisterUnifiedTable() {}

EXPORTED int __cudaPushCallConfiguration(Dim3 grid, Dim3 block, std::size_t shared_bytes,
                                         Handle stream) {
  return call([&] { push_launch({grid, block, shared_bytes, stream}); });
}

EXPORTED int __cudaPopCallConfiguration(Dim3* grid, Dim3* block, std::size_t* shared_bytes,
                                        Handle* stream) {
  return call([&] {
    const Launch launch = pop_launch();
    *grid = launch.grid;
    *block = launch.block;
    *shared_bytes = launch.shared_bytes;
    *stream = launch.stream;
  });
}

// nvcc asks only once, and ignores a failure.
EXPORTED int __cudaGetKernel(const void** handle, const void* kernel) {
  *handle = kernel;
  return cudaSuccess;
}

EXPORTED int __cudaLaunchKernel(const void* kernel, Dim3 grid, Dim3 block, void** arguments,
                                std::size_t shared_bytes, Handle stream) {
  return call([&] { launch_kernel(kernel, {grid, block, shared_bytes, stream}, arguments); });
}
PER_THREAD(__cudaLaunchKernel, _ptsz, 6)

// NOLINTEND(bugprone-reserved-identifier)

}  // namespace simulator::cuda_runtime
