// What lies behind the handle of a library that computes, such as cuBLAS or cuDNN.
#pragma once

#include <string>
#include <vector>

#include "stream.hpp"

namespace simulator {

struct Session {
  Context* context = nullptr;
  void* memory = nullptr;
  Handle own_stream = nullptr;  // it goes with the context's memory, and so tells of a reset
  Handle stream = nullptr;      // the program's choice
};

// It needs a working device, and takes a little of its memory.
void open_session(Session& session);
// It waits for the device. After a fault it still lets go of the memory.
void close_session(const Session& session);

// Launches a kernel that computes nothing. It faults if an operand is not null and is out of the
// device's reach.
void launch_in_session(const Session& session, Handle stream, const std::string& name,
                       std::vector<const void*> operands);

}  // namespace simulator
