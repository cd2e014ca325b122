// One rank's end of a communicator.
#pragma once

#include <map>

#include "call.hpp"
#include "letters.hpp"
#include "model/queue.hpp"

namespace simulator::nccl {

struct Communicator {
  std::string name;  // the same on every rank
  int rank = 0;
  int size = 0;
  Device* device = nullptr;
  bool is_blocking = true;
  bool is_aborted = false;
  int error = ncclSuccess;
  std::shared_ptr<Correspondence> meeting;  // of a creation or a split that has not finished
  WorkRef last;                             // its operations run in order, whatever their streams
  std::uint64_t collectives = 0;
  std::map<int, std::uint64_t> sends, receives;  // by peer

  std::string letter(const std::string& subject, int from, int to) const {
    return name + "-" + subject + "-" + std::to_string(from) + "-" + std::to_string(to);
  }
};
using CommunicatorRef = std::shared_ptr<Communicator>;

// It must have been created, and be fit for use.
CommunicatorRef ready_communicator(Handle handle);

// Waits for the creation or the split, or says that it is in progress.
void finish_meetings(const std::vector<CommunicatorRef>& communicators);

}  // namespace simulator::nccl
