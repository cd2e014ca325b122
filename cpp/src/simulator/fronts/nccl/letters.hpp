// How ranks reach each other: by letters, which are files that the simulation's processes share.
// Nothing tells of a rank's death, so its peers wait on, as they do over NVLink.
#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

namespace simulator::nccl {

// One rank's part in one operation. Ranks meet only if they give a letter the same name.
struct Correspondence {
  struct Outgoing {
    std::string name;
    const void* start;
    std::size_t bytes;
    bool is_posted = false;
  };
  struct Incoming {
    std::string name;
    std::string text{};
    bool has_come = false;
  };

  std::vector<Outgoing> outgoing;
  std::vector<Incoming> incoming;
  bool waits_until_read = false;
  std::function<void(const std::vector<Incoming>&)> on_arrival = nullptr;  // of them all

  // Does what it can without waiting, and gives whether it has finished.
  bool advance();
  // Takes back what has not been read.
  void withdraw() const;
};

}  // namespace simulator::nccl
