// The shapes of tensors and of convolutions, which both of cuDNN's APIs describe.
#pragma once

#include "call.hpp"

namespace simulator::cudnn {

using Sizes = std::vector<std::int64_t>;

struct Tensor {
  int type = CUDNN_DATA_FLOAT;
  Sizes sizes;
  Sizes strides;
};

struct Filter {
  Sizes sizes;
};

struct Convolution {
  Sizes padding_before;
  Sizes padding_after;
  Sizes strides;
  Sizes dilations;
  std::int64_t groups = 1;
};

Sizes sizes_at(const int* start, int count);
void check_at_least(std::int64_t least, const Sizes& sizes);
// With no gaps, and the last dimension innermost.
Tensor packed(int type, const Sizes& sizes);
const Sizes& sizes_of(Handle tensor);

void check_convolution(const Convolution& convolution, const Sizes& input, const Sizes& filter,
                       const Sizes& output);

}  // namespace simulator::cudnn
