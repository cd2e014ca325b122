// What the code that nvcc and hipcc generate calls.
#include "model/launch.hpp"
#include "runtime.hpp"

namespace simulator::runtime {

// NOLINTBEGIN(bugprone-reserved-identifier): the names are the compilers'

EXPORTED Handle HOOK(RegisterFatBinary)(const void* image) {
  Handle module = nullptr;
  enter([&] { module = add_module(image); });
  return module;
}

EXPORTED void HOOK(UnregisterFatBinary)(Handle module) {
  enter([&] { remove_module(module); });
}

// These two are given more arguments, which are of no use here.

EXPORTED void HOOK(RegisterFunction)(Handle module, const void* twin, char* /*on_device*/,
                                     const char* name) {
  enter([&] { add_kernel(module, twin, name); });
}

EXPORTED void HOOK(RegisterVar)(Handle module, const void* twin, char* /*on_device*/,
                                const char* name, int /*is_extern*/, std::size_t bytes) {
  enter([&] { add_variable(module, twin, name, bytes); });
}

EXPORTED int HOOK(PushCallConfiguration)(Dim3 grid, Dim3 block, std::size_t shared_bytes,
                                         Handle stream) {
  return call([&] { push_launch({grid, block, shared_bytes, stream}); });
}

EXPORTED int HOOK(PopCallConfiguration)(Dim3* grid, Dim3* block, std::size_t* shared_bytes,
                                        Handle* stream) {
  return call([&] {
    const Launch launch = pop_launch();
    *grid = launch.grid;
    *block = launch.block;
    *shared_bytes = launch.shared_bytes;
    *stream = launch.stream;
  });
}

// NOLINTEND(bugprone-reserved-identifier)

}  // namespace simulator::runtime
