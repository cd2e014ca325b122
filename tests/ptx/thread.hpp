// One thread of a kernel: its place in the grid, its frames, and the memory that it may touch.
#pragma once

#include <array>
#include <exception>

#include "module.hpp"

namespace ptx {

// The statuses of CUDA.
enum Status : std::uint16_t {
  kNoFault = 0,
  kIllegalAddress = 700,
  kAssert = 710,
  kMisaligned = 716,
  kTrap = 719
};

struct Fault : std::exception {
  explicit Fault(Status its_status) : status(its_status) {}
  Status status;
};

// x, y and z of each of these.
inline constexpr const char* kPlaceNames[] = {"%tid", "%ntid", "%ctaid", "%nctaid"};
using Place = std::array<std::array<unsigned, 3>, 4>;

struct Range {
  char* start = nullptr;
  std::size_t bytes = 0;

  bool holds(Bits address, std::size_t size) const {
    const Bits offset = address - reinterpret_cast<Bits>(start);
    return offset < bytes && size <= bytes - offset;
  }
};

// What the threads of one launch share.
struct Grid {
  std::vector<Bits> globals;   // their addresses
  std::vector<Range> reached;  // the allocations that the simulator has vouched for
  bool has_asserted = false;
};

struct Frame {
  const Function* function;
  std::vector<Bits> registers;
  std::vector<char> memory;
  std::size_t next = 0;
  char* result = nullptr;  // in the caller's frame
};

class Thread {
 public:
  Thread(Grid& its_grid, const Place& its_place) : grid(its_grid), place(its_place) {}

  // Each argument is the address of a value.
  void call(const Function& function, void* const* arguments, char* result);
  void leave_function();
  void exit() { frames_.clear(); }
  void jump(const Operand& label) {
    frames_.back().next = frames_.back().function->labels[label.index];
  }
  void wait_at_barrier() { is_at_barrier_ = true; }

  // Runs to the next barrier, and gives false at the end. A fault is thrown.
  bool run();

  Bits read(const Operand& operand, Type type = {}) const;
  void write(const Operand& operand, Type type, Bits value) {
    frames_.back().registers[operand.index] = fit(value, type);
  }

  // Faults unless a kernel could touch these bytes.
  char* reach(Bits address, std::size_t bytes);

  Grid& grid;
  const Place place;

 private:
  std::vector<Frame> frames_;
  bool is_at_barrier_ = false;
};

}  // namespace ptx
