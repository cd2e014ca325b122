// Recurrent networks, and their dropout. A framework makes its parameters views of one space of
// weights, so that is laid out in full.
#include "tensors.hpp"

namespace simulator::cudnn {
namespace {

struct Dropout {};

struct Sequences {
  std::int64_t steps = 0;  // of all of them together
  std::int64_t width = 0;
};

// Each direction of each layer has a matrix for the input of each gate, one for the state of each
// gate, and perhaps a projection. The biases of all come after the matrices of all.
struct Network {
  int type = CUDNN_DATA_FLOAT;
  int bias_mode = CUDNN_RNN_NO_BIAS;
  bool skips_input = false;
  std::int64_t gates = 0, directions = 1, layers = 0;
  std::int64_t input = 0, hidden = 0, output = 0;

  std::int64_t parts() const { return 2 * gates + 1; }  // of one direction of one layer
  std::int64_t all_parts() const { return layers * directions * parts(); }

  Sizes matrix(std::int64_t number) const {
    const auto part = number % parts();
    if (part == 2 * gates) return {1, output < hidden ? output : 0, hidden};
    if (part >= gates) return {1, hidden, output};
    if (number / parts() >= directions) return {1, hidden, directions * output};
    return {1, hidden, skips_input ? 0 : input};
  }

  Sizes bias(std::int64_t number) const {
    const auto part = number % parts();
    const int alone = part < gates ? CUDNN_RNN_SINGLE_INP_BIAS : CUDNN_RNN_SINGLE_REC_BIAS;
    const bool has_one =
        part < 2 * gates && (bias_mode == CUDNN_RNN_DOUBLE_BIAS || bias_mode == alone);
    return {1, has_one ? hidden : 0, 1};
  }

  std::size_t bytes_of(std::int64_t elements) const {
    const int each = type == CUDNN_DATA_DOUBLE ? 8 : type == CUDNN_DATA_FLOAT ? 4 : 2;
    return static_cast<std::size_t>(elements * each);
  }

  std::size_t bytes_before(std::int64_t matrices, std::int64_t biases) const {
    std::int64_t elements = 0;
    for (std::int64_t at = 0; at < matrices; ++at) elements += matrix(at)[1] * matrix(at)[2];
    for (std::int64_t at = 0; at < biases; ++at) elements += bias(at)[1];
    return bytes_of(elements);
  }

  std::size_t weight_bytes() const { return bytes_before(all_parts(), all_parts()); }

  // Training keeps each gate's value at each step. cuDNN does not say what else it keeps.
  std::size_t reserve_bytes(const Sequences& sequences) const {
    return bytes_of(sequences.steps * layers * directions * gates * hidden);
  }
};

void describe_weights(const Network& network, const Sizes& sizes, char* start, Handle tensor,
                      void** address) {
  const bool exists = sizes[1] * sizes[2] > 0;
  if (tensor != nullptr)
    described<Tensor>(tensor) = exists ? packed(network.type, sizes) : Tensor{};
  store_if_asked(address, exists ? start : nullptr);
}

// The descriptors of a pass through a network, in either direction.
struct Pass {
  Handle network, input, output;
  std::size_t weight_bytes;

  void operator()() const {
    const auto& made = described<Network>(network);
    demand(described<Sequences>(input).width == made.input,
           "The input's width is not the network's");
    demand(described<Sequences>(output).width == made.directions * made.output,
           "The output's width is not the network's");
    demand(weight_bytes >= made.weight_bytes(), "The space of weights is too small");
  }
};

}  // namespace

DESCRIPTOR(Dropout, Dropout)
DESCRIPTOR(RNN, Network)
DESCRIPTOR(RNNData, Sequences)

EXPORTED int cudnnDropoutGetStatesSize(Handle handle, std::size_t* bytes) {
  return needs_bytes(handle, bytes, [] { return std::size_t{1} << 20U; });
}

EXPORTED int cudnnSetDropoutDescriptor(Handle dropout, Handle handle, float /*share*/, Unused,
                                       std::size_t, unsigned long long) {
  return call(handle, [&](Dnn&) { described<Dropout>(dropout); });
}

EXPORTED int cudnnRestoreDropoutDescriptor(Handle dropout, Handle handle, float share, void* states,
                                           std::size_t bytes, unsigned long long seed) {
  return cudnnSetDropoutDescriptor(dropout, handle, share, states, bytes, seed);
}

EXPORTED int cudnnSetRNNDescriptor_v8(Handle network, int, int cell, int bias_mode, int direction,
                                      int input_mode, int type, int, int, int input, int hidden,
                                      int output, int layers, Unused, unsigned) {
  return call([&] {
    check_at_least(1, {input, hidden, output, layers});
    demand(cell >= CUDNN_RNN_RELU && cell <= CUDNN_GRU, "Unknown kind of cell");
    demand(output <= hidden, "The projection is larger than the hidden state");
    const int gates = cell == CUDNN_LSTM ? 4 : cell == CUDNN_GRU ? 3 : 1;
    const int directions = direction == CUDNN_BIDIRECTIONAL ? 2 : 1;
    const bool skips_input = input_mode == CUDNN_SKIP_INPUT;
    described<Network>(network) = {type,   bias_mode, skips_input, gates, directions,
                                   layers, input,     hidden,      output};
  });
}

EXPORTED int cudnnSetRNNDataDescriptor(Handle handle, int, int, int longest, int count, int width,
                                       const int* lengths, Unused) {
  return call([&] {
    check_at_least(1, {longest, count, width});
    require(lengths != nullptr);
    Sequences sequences{0, width};
    for (const int length : std::vector<int>(lengths, lengths + count)) {
      demand(length >= 0 && length <= longest, "A sequence's length is out of range");
      sequences.steps += length;
    }
    described<Sequences>(handle) = sequences;
  });
}

EXPORTED int cudnnGetRNNWeightSpaceSize(Handle handle, Handle network, std::size_t* bytes) {
  return needs_bytes(handle, bytes, [&] { return described<Network>(network).weight_bytes(); });
}

EXPORTED int cudnnGetRNNWeightParams(Handle handle, Handle descriptor, int layer, std::size_t bytes,
                                     char* weights, int part, Handle matrix, void** matrix_address,
                                     Handle bias, void** bias_address) {
  return call(handle, [&](Dnn&) {
    const auto& network = described<Network>(descriptor);
    demand(layer >= 0 && layer < network.layers * network.directions && part >= 0 &&
               part < network.parts(),
           "The network has no such layer");
    demand(bytes >= network.weight_bytes(), "The space of weights is too small");
    const auto number = layer * network.parts() + part;
    describe_weights(network, network.matrix(number), weights + network.bytes_before(number, 0),
                     matrix, matrix_address);
    describe_weights(network, network.bias(number),
                     weights + network.bytes_before(network.all_parts(), number), bias,
                     bias_address);
  });
}

EXPORTED int cudnnGetRNNTempSpaceSizes(Handle handle, Handle network, int mode, Handle input,
                                       std::size_t* work_bytes, std::size_t* reserve_bytes) {
  return call(handle, [&](Dnn&) {
    const auto kept = described<Network>(network).reserve_bytes(described<Sequences>(input));
    store_if_asked(work_bytes, 0);
    store_if_asked(reserve_bytes, mode == CUDNN_FWD_MODE_TRAINING ? kept : 0);
  });
}

EXPORTED int cudnnRNNForward(Handle handle, Handle network, int, Unused, Handle x,
                             const void* x_data, Handle y, void* y_data, Unused, Unused, Unused,
                             Unused, Unused, Unused, std::size_t weight_bytes, const void* weights,
                             std::size_t, Unused, std::size_t, Unused) {
  return compute(handle, {x_data, y_data, weights}, Pass{network, x, y, weight_bytes});
}

EXPORTED int cudnnRNNBackwardData_v8(Handle handle, Handle network, Unused, Handle y,
                                     const void* y_data, Unused, Handle x, void* dx_data, Unused,
                                     Unused, Unused, Unused, Unused, Unused, Unused, Unused,
                                     std::size_t weight_bytes, const void* weights, std::size_t,
                                     Unused, std::size_t, Unused) {
  return compute(handle, {dx_data, y_data, weights}, Pass{network, x, y, weight_bytes});
}

EXPORTED int cudnnRNNBackwardWeights_v8(Handle handle, Handle network, int, Unused, Handle x,
                                        const void* x_data, Unused, Unused, Handle y,
                                        const void* y_data, std::size_t weight_bytes,
                                        void* gradients, std::size_t, Unused, std::size_t, Unused) {
  return compute(handle, {x_data, y_data, gradients}, Pass{network, x, y, weight_bytes});
}

}  // namespace simulator::cudnn
