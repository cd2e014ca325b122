// What is asked between ncclGroupStart and ncclGroupEnd goes on side by side. A lone call is a
// group by itself.
#pragma once

#include "communicator.hpp"

namespace simulator::nccl {

struct Operation {
  std::string name;  // such as "AllReduce"
  CommunicatorRef communicator;
  StreamRef stream;
  std::vector<std::pair<const void*, std::size_t>> buffers;
  Correspondence letters{};
};

void add_to_group(Operation operation);
// One that has a meeting to finish.
void add_to_group(const CommunicatorRef& communicator);

}  // namespace simulator::nccl
