// What the code that nvcc generates calls. The toolkit's crt/ headers declare these.
#include "call.hpp"
#include "model/launch.hpp"

namespace simulator::cuda_runtime {

// NOLINTBEGIN(bugprone-reserved-identifier): the names are nvcc's

EXPORTED void __cudaRegisterFatBinaryEnd(Handle /*module*/) {}
EXPORTED char __cudaInitModule(Handle /*module*/) { return 1; }

// It is given more arguments, which are of no use here.
EXPORTED void __cudaRegisterManagedVar(Handle module, void** address, char* /*on_device*/,
                                       const char* name, int /*is_extern*/, std::size_t bytes) {
  enter([&] { *address = add_managed_variable(module, name, bytes); });
}

// They serve function pointers that are shared with the host, which no kernel here calls.
EXPORTED void __cudaRegisterHostVar() {}
EXPORTED void __cudaRegisterUnifiedTable() {}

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
