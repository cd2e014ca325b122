// What the code that clang generates for HIP calls. Some are given more arguments, of no use here.
#include <cstring>

#include "hip.hpp"
#include "model/launch.hpp"

namespace simulator::hip_runtime {

// NOLINTBEGIN(bugprone-reserved-identifier): the names are clang's

EXPORTED void __hipRegisterManagedVar(Handle module, void** address, const void* first_value,
                                      const char* name, std::size_t bytes) {
  enter([&] {
    *address = add_managed_variable(module, name, bytes);
    std::memcpy(*address, first_value, bytes);
  });
}

// No kernel here reads one.
EXPORTED void __hipRegisterSurface() {}
EXPORTED void __hipRegisterTexture() {}

// NOLINTEND(bugprone-reserved-identifier)

}  // namespace simulator::hip_runtime
