// Launching a kernel. It does nothing, unless it is to fault or an executor supplies its body.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

#include "../executor.h"
#include "module.hpp"
#include "stream.hpp"

namespace simulator {

struct Dim3 {
  unsigned x, y, z;
};

struct Launch {
  Dim3 grid;
  Dim3 block;
  std::size_t shared_bytes;
  Handle stream;
};

void launch_kernel(const void* key, const Launch& launch, void** arguments);

// For a library that launches kernels of its own. The planned faults apply to the name.
void launch_task(const std::string& name, const StreamRef& stream, Task task = {});

void allow_shared_bytes(const void* key, int bytes);
std::size_t allowed_shared_bytes(const Kernel& kernel);
int blocks_per_processor(const void* key, int threads, std::size_t shared_bytes);

// `kernel<<<...>>>(...)` pushes its shape, and the kernel's twin on the host pops it.
void push_launch(const Launch& launch);
Launch pop_launch();

void set_executor(enforce_simulator_executor executor);

}  // namespace simulator
