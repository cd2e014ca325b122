#include "call.hpp"

namespace simulator::runtime {

Direction direction_of(int kind, const void* /*to*/, const void* /*from*/) {
  return direction_numbered(kind);
}

// It is as any other work in the default stream.
void check_streamless_transfer() {}

}  // namespace simulator::runtime
