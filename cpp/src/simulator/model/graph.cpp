#include "graph.hpp"

#include <algorithm>

#include "capture.hpp"
#include "stream.hpp"

namespace simulator {
namespace {

struct Instance {
  std::vector<Task> tasks;
};

}  // namespace

void destroy_graph(Handle graph) { remove_handle<Graph>(graph, Status::invalid_value); }

void list_nodes(Handle graph, Handle* nodes, std::size_t* count) {
  const auto found = from_handle<Graph>(graph, Status::invalid_value);
  require(count != nullptr);
  if (nodes == nullptr) {
    *count = found->nodes.size();
    return;
  }
  std::fill_n(nodes, *count, nullptr);
  *count = std::min(*count, found->nodes.size());
  std::copy_n(found->nodes.begin(), *count, nodes);
}

Handle instantiate_graph(Handle graph) {
  current_context();
  const auto found = from_handle<Graph>(graph, Status::invalid_value);
  return add_handle(std::make_shared<Instance>(Instance{found->tasks}));
}

void launch_instance(Handle instance, Handle stream) {
  const auto queue = find_stream(stream);
  const auto found = from_handle<Instance>(instance, Status::invalid_value);
  if (queue->capture) spoil(*queue->capture, Status::capture_unsupported);
  for (const auto& task : found->tasks) submit(queue, task);
}

void destroy_instance(Handle instance) { remove_handle<Instance>(instance, Status::invalid_value); }

}  // namespace simulator
