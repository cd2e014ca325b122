#include "launch.hpp"

#include <algorithm>

#include "faults.hpp"
#include "ledger.hpp"
#include "platform.hpp"

namespace simulator {
namespace {

struct PushedLaunches : std::map<std::uint64_t, std::vector<Launch>> {};  // by thread

enforce_simulator_executor current_executor = nullptr;

void check_extent(const char* what, Dim3 size, const std::array<unsigned, 3>& largest) {
  if (size.x - 1 >= largest[0] || size.y - 1 >= largest[1] || size.z - 1 >= largest[2]) {
    refuse(Status::invalid_configuration, "A %s of (%u,%u,%u) is not within (1,1,1) to (%u,%u,%u)",
           what, size.x, size.y, size.z, largest[0], largest[1], largest[2]);
  }
}

void check_shape(const Kernel& kernel, const Launch& launch) {
  const auto card = platform::hardware();
  check_extent("block", launch.block, card.largest_block);
  check_extent("grid", launch.grid, card.largest_grid);
  const unsigned threads = launch.block.x * launch.block.y * launch.block.z;
  if (threads > static_cast<unsigned>(card.threads_per_block)) {
    refuse(Status::invalid_configuration, "A block of %u threads is larger than %d", threads,
           card.threads_per_block);
  }
  if (launch.shared_bytes > allowed_shared_bytes(kernel)) {
    refuse(Status::invalid_value, "%zu bytes of shared memory are more than the kernel's %zu",
           launch.shared_bytes, allowed_shared_bytes(kernel));
  }
}

Task supplied_body(const std::shared_ptr<Kernel>& kernel, const Launch& launch, void** arguments,
                   const Device& device) {
  enforce_simulator_body body{};
  if (current_executor == nullptr ||
      current_executor(kernel->name.c_str(), kernel->module->image, &body) == 0) {
    return {};
  }
  const auto card = platform::hardware();
  const int resident_threads = card.processors * card.threads_per_processor;
  constexpr std::size_t kLocalBytesSetAside = 1024;
  if (body.local_bytes > kLocalBytesSetAside &&
      body.local_bytes * static_cast<std::size_t>(resident_threads) > free_bytes(device.card)) {
    refuse(Status::out_of_memory);
  }
  require(arguments != nullptr || body.parameter_count == 0);
  std::vector<std::vector<char>> values;
  for (std::size_t at = 0; at < body.parameter_count; ++at) {
    const char* value = static_cast<const char*>(arguments[at]);
    values.emplace_back(value, value + body.parameter_sizes[at]);
  }
  Task task{[kernel, launch, body, values, index = device.index]() mutable {
    std::vector<void*> pointers(values.size());
    std::transform(values.begin(), values.end(), pointers.begin(),
                   [](auto& value) { return value.data(); });
    const enforce_simulator_launch told{kernel->name.c_str(),
                                        {launch.grid.x, launch.grid.y, launch.grid.z},
                                        {launch.block.x, launch.block.y, launch.block.z},
                                        launch.shared_bytes,
                                        pointers.data(),
                                        index,
                                        kernel->module.get()};
    return static_cast<Status>(body.run(body.state, &told));
  }};
  task.is_slow = true;
  return task;
}

}  // namespace

void launch_kernel(const void* key, const Launch& launch, void** arguments) {
  const auto kernel = find_kernel(key);
  const auto stream = find_stream(launch.stream);
  if (stream->context != &current_context()) {
    refuse(Status::invalid_handle, "The stream belongs to another device or context");
  }
  check_shape(*kernel, launch);
  launch_task(kernel->name, stream,
              supplied_body(kernel, launch, arguments, *stream->context->device));
}

void launch_task(const std::string& name, const StreamRef& stream, Task task) {
  static const bool blocks = platform::launches_block();
  if (const PlannedFault* fault = planned_fault(name)) {
    require(fault->is_fatal, fault->status);
    task = {[status = fault->status] { return status; }};
  }
  task.is_kernel = true;
  submit(stream, std::move(task));
  if (blocks && !stream->capture) wait_for(*stream);
}

void allow_shared_bytes(const void* key, int bytes) {
  const auto kernel = find_kernel(key);
  const auto asked = static_cast<std::size_t>(bytes);
  require(bytes >= 0 && asked <= platform::hardware().largest_shared_bytes);
  kernel->shared_bytes = asked;
}

std::size_t allowed_shared_bytes(const Kernel& kernel) {
  return std::max(kernel.shared_bytes, platform::hardware().shared_bytes);
}

int blocks_per_processor(const void* key, int threads, std::size_t shared_bytes) {
  constexpr int kMostBlocks = 32;
  find_kernel(key);
  require(threads > 0);
  const auto card = platform::hardware();
  if (threads > card.threads_per_block) return 0;
  const auto by_memory = card.largest_shared_bytes / std::max<std::size_t>(shared_bytes, 1);
  return std::min({kMostBlocks, card.threads_per_processor / threads, static_cast<int>(by_memory)});
}

void push_launch(const Launch& launch) {
  the<PushedLaunches>()[this_thread().id].push_back(launch);
}

Launch pop_launch() {
  auto& all = the<PushedLaunches>();
  const auto pushed = all.find(this_thread().id);
  require(pushed != all.end(), Status::missing_configuration);
  const Launch launch = pushed->second.back();
  pushed->second.pop_back();
  if (pushed->second.empty()) all.erase(pushed);
  return launch;
}

void set_executor(enforce_simulator_executor executor) { current_executor = executor; }

}  // namespace simulator
