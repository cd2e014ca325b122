#include "executor.h"

#include "model/launch.hpp"
#include "model/memory.hpp"

using namespace simulator;

void enforce_simulator_set_executor(enforce_simulator_executor executor) {
  enter([&] { set_executor(executor); });
}

int enforce_simulator_find_memory(const void* address, char** start, size_t* bytes) {
  const auto outcome = enter([&] {
    const Block* block = block_at(address);
    require(block != nullptr);
    *start = block->start;
    *bytes = block->bytes;
  });
  return outcome.status == Status::ok ? 1 : 0;
}

void* enforce_simulator_variable(const enforce_simulator_launch* launch, const char* name,
                                 size_t bytes) {
  void* address = nullptr;
  enter([&] {
    auto& variable = static_cast<Module*>(launch->module)->variables[name];
    if (variable.bytes == 0) variable.bytes = bytes;
    address = address_on(launch->device, variable);
  });
  return address;
}
