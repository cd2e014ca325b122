// Preloaded beside the simulator, this runs each kernel whose PTX is there to be read: as text, or
// in a fat binary that is not compressed. Other kernels, such as PyTorch's, still do nothing.
//
// Blocks run one after another. In a block, each thread in turn runs to its next barrier.
#include <algorithm>
#include <cctype>
#include <list>
#include <mutex>

#include "executor.h"
#include "thread.hpp"

namespace ptx {
namespace {

std::string_view ptx_in(const void* image) {
  const char* start = static_cast<const char*>(image);
  const auto has_magic = [&](const char* magic) { return std::strncmp(start, magic, 4) == 0; };
  if (has_magic("\xb1\x43\x62\x46"))
    std::memcpy(static_cast<void*>(&start), start + 8, sizeof start);  // nvcc's wrapper
  std::size_t bytes = std::strlen(start);
  if (has_magic("\x50\xed\x55\xba")) {
    std::memcpy(&bytes, start + 8, sizeof bytes);
    start += 16;
  }
  const std::string_view all(start, bytes);
  const std::size_t version = all.find(".version ");
  if (version == std::string_view::npos) return {};
  const std::string_view text = all.substr(version, all.find('\0', version) - version);
  // Compression can leave the first words as they were.
  const bool is_whole = std::all_of(text.begin(), text.end(), [](unsigned char each) {
    return std::isprint(each) || std::isspace(each);
  });
  return is_whole && text.find(".entry") != std::string_view::npos ? text : std::string_view();
}

struct Kernel {
  const Module* module;
  const Function* function;
  std::vector<std::size_t> parameter_sizes;
};

// The simulator's variables start as zeros, so the first launch gives them their initial values.
std::vector<Bits> addresses_of_globals(const Module& module,
                                       const enforce_simulator_launch* launch) {
  static std::mutex mutex;
  const std::lock_guard<std::mutex> lock(mutex);
  bool& is_loaded = *static_cast<bool*>(enforce_simulator_variable(launch, "is loaded", 1));
  std::vector<Bits> addresses;
  for (const auto& [name, bytes, initial_bytes] : module.globals) {
    void* address = enforce_simulator_variable(launch, name.c_str(), bytes);
    if (!is_loaded) initial_bytes.copy(static_cast<char*>(address), bytes);
    addresses.push_back(reinterpret_cast<Bits>(address));
  }
  is_loaded = true;
  return addresses;
}

template <class Visit>
void for_each_index(const std::array<unsigned, 3>& size, Visit visit) {
  for (unsigned z = 0; z < size[2]; ++z) {
    for (unsigned y = 0; y < size[1]; ++y) {
      for (unsigned x = 0; x < size[0]; ++x) visit(std::array<unsigned, 3>{x, y, z});
    }
  }
}

int run_grid(void* state, const enforce_simulator_launch* launch) {
  const Kernel& kernel = *static_cast<const Kernel*>(state);
  const std::array block_size{launch->block[0], launch->block[1], launch->block[2]};
  const std::array grid_size{launch->grid[0], launch->grid[1], launch->grid[2]};
  Grid grid{addresses_of_globals(*kernel.module, launch), {}};
  try {
    for_each_index(grid_size, [&](const auto& block) {
      std::list<Thread> waiting;
      for_each_index(block_size, [&](const auto& in_block) {
        Thread thread(grid, {in_block, block_size, block, grid_size});
        thread.call(*kernel.function, launch->arguments, nullptr);
        if (thread.run()) waiting.push_back(std::move(thread));
      });
      while (!waiting.empty()) {
        for (auto thread = waiting.begin(); thread != waiting.end();) {
          thread = thread->run() ? std::next(thread) : waiting.erase(thread);
        }
      }
    });
  } catch (const Fault& fault) {
    return grid.has_asserted ? kAssert : fault.status;
  }
  return grid.has_asserted ? kAssert : kNoFault;
}

// The simulator is locked meanwhile. Nothing is freed, since a kernel may outlast `main`.
int supply_body(const char* name, const void* image, enforce_simulator_body* body) {
  static auto& modules = *new std::map<std::string, Module, std::less<>>;
  const std::string_view text = ptx_in(image);
  if (text.empty()) return 0;
  auto module = modules.find(text);
  if (module == modules.end()) module = modules.emplace(text, parse(text)).first;
  const auto function = module->second.functions.find(name);
  if (function == module->second.functions.end()) not_known(name);

  auto* kernel = new Kernel{&module->second, &function->second, {}};
  auto& sizes = kernel->parameter_sizes;
  for (const Slot& slot : function->second.parameters) sizes.push_back(slot.bytes);
  *body = {run_grid, kernel, sizes.size(), sizes.data(), function->second.frame_bytes};
  return 1;
}

__attribute__((constructor)) void offer_to_simulator() {
  enforce_simulator_set_executor(supply_body);
}

}  // namespace
}  // namespace ptx
