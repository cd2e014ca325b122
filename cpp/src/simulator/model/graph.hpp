// Using a graph that has been captured.
#pragma once

#include <cstddef>

#include "handles.hpp"

namespace simulator {

void destroy_graph(Handle graph);
// With no `nodes`, it only counts them.
void list_nodes(Handle graph, Handle* nodes, std::size_t* count);

// Gives an instance, which no longer needs the graph.
Handle instantiate_graph(Handle graph);
void launch_instance(Handle instance, Handle stream);
void destroy_instance(Handle instance);

}  // namespace simulator
