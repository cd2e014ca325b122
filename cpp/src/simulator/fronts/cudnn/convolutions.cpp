// Convolutions, by the API that has a function for each. There is one algorithm, and it needs no
// workspace.
#include "tensors.hpp"

namespace simulator::cudnn {
namespace {

Sizes output_of(const Convolution& convolution, const Sizes& input, const Sizes& filter) {
  const auto spatial = convolution.strides.size();
  demand(input.size() == spatial + 2 && filter.size() == spatial + 2,
         "The input, the filter and the convolution differ in their number of dimensions");
  demand(input[1] == filter[1] * convolution.groups,
         "The input's channels are not those of the filter");
  Sizes output{input[0], filter[0]};
  for (std::size_t at = 0; at < spatial; ++at) {
    const auto padded =
        convolution.padding_before[at] + input[at + 2] + convolution.padding_after[at];
    const auto reach = (filter[at + 2] - 1) * convolution.dilations[at] + 1;
    demand(reach <= padded, "The filter is larger than the padded input");
    output.push_back((padded - reach) / convolution.strides[at] + 1);
  }
  return output;
}

// The descriptors of a convolution, whichever of its three tensors is to be computed.
struct Problem {
  Handle convolution, input, filter, output;

  void operator()() const {
    check_convolution(described<Convolution>(convolution), sizes_of(input),
                      described<Filter>(filter).sizes, sizes_of(output));
  }
};

int size_workspace(Handle handle, const Problem& problem, std::size_t* bytes) {
  return needs_bytes(handle, bytes, [&] {
    problem();
    return std::size_t{0};
  });
}

template <class Choice>
int choose_algorithm(Handle handle, const Problem& problem, int wanted, int* found,
                     Choice* choices) {
  return call(handle, [&](Dnn&) {
    require(wanted > 0 && found != nullptr && choices != nullptr);
    problem();
    *choices = {};
    choices->determinism = CUDNN_DETERMINISTIC;
    *found = 1;
  });
}

}  // namespace

void check_convolution(const Convolution& convolution, const Sizes& input, const Sizes& filter,
                       const Sizes& output) {
  demand(output == output_of(convolution, input, filter),
         "The output's shape is not that of the convolution");
}

DESCRIPTOR(Convolution, Convolution)

EXPORTED int cudnnSetConvolutionNdDescriptor(Handle handle, int count, const int* padding,
                                             const int* strides, const int* dilations, int /*mode*/,
                                             int /*type*/) {
  return call([&] {
    auto& convolution = described<Convolution>(handle);
    const Convolution asked{sizes_at(padding, count), sizes_at(padding, count),
                            sizes_at(strides, count), sizes_at(dilations, count),
                            convolution.groups};
    check_at_least(0, asked.padding_before);
    check_at_least(1, asked.strides);
    check_at_least(1, asked.dilations);
    convolution = asked;
  });
}

EXPORTED int cudnnSetConvolution2dDescriptor(Handle handle, int pad_h, int pad_w, int u, int v,
                                             int dilation_h, int dilation_w, int mode, int type) {
  const int padding[] = {pad_h, pad_w}, strides[] = {u, v}, dilations[] = {dilation_h, dilation_w};
  return cudnnSetConvolutionNdDescriptor(handle, 2, padding, strides, dilations, mode, type);
}

EXPORTED int cudnnSetConvolutionGroupCount(Handle convolution, int groups) {
  return call([&] {
    check_at_least(1, {groups});
    described<Convolution>(convolution).groups = groups;
  });
}

EXPORTED int cudnnSetConvolutionMathType(Handle convolution, int /*type*/) {
  return call([&] { described<Convolution>(convolution); });
}

EXPORTED int cudnnGetConvolution2dForwardOutputDim(Handle convolution, Handle x, Handle w, int* n,
                                                   int* c, int* height, int* width) {
  return call([&] {
    const Sizes output =
        output_of(described<Convolution>(convolution), sizes_of(x), described<Filter>(w).sizes);
    require(output.size() == 4);
    auto size = output.begin();
    for (int* result : {n, c, height, width}) storing(result, [&] { return *size++; })();
  });
}

EXPORTED int cudnnGetConvolutionForwardAlgorithm_v7(Handle handle, Handle x, Handle w,
                                                    Handle convolution, Handle y, int wanted,
                                                    int* found,
                                                    cudnnConvolutionFwdAlgoPerf_t* choices) {
  return choose_algorithm(handle, {convolution, x, w, y}, wanted, found, choices);
}

EXPORTED int cudnnGetConvolutionBackwardDataAlgorithm_v7(
    Handle handle, Handle w, Handle y, Handle convolution, Handle x, int wanted, int* found,
    cudnnConvolutionBwdDataAlgoPerf_t* choices) {
  return choose_algorithm(handle, {convolution, x, w, y}, wanted, found, choices);
}

EXPORTED int cudnnGetConvolutionBackwardFilterAlgorithm_v7(
    Handle handle, Handle x, Handle y, Handle convolution, Handle w, int wanted, int* found,
    cudnnConvolutionBwdFilterAlgoPerf_t* choices) {
  return choose_algorithm(handle, {convolution, x, w, y}, wanted, found, choices);
}

EXPORTED int cudnnGetConvolutionForwardWorkspaceSize(Handle handle, Handle x, Handle w,
                                                     Handle convolution, Handle y, int,
                                                     std::size_t* bytes) {
  return size_workspace(handle, {convolution, x, w, y}, bytes);
}

EXPORTED int cudnnGetConvolutionBackwardDataWorkspaceSize(Handle handle, Handle w, Handle y,
                                                          Handle convolution, Handle x, int,
                                                          std::size_t* bytes) {
  return size_workspace(handle, {convolution, x, w, y}, bytes);
}

EXPORTED int cudnnGetConvolutionBackwardFilterWorkspaceSize(Handle handle, Handle x, Handle y,
                                                            Handle convolution, Handle w, int,
                                                            std::size_t* bytes) {
  return size_workspace(handle, {convolution, x, w, y}, bytes);
}

EXPORTED int cudnnConvolutionForward(Handle handle, const void*, Handle x, const void* x_data,
                                     Handle w, const void* w_data, Handle convolution, int, void*,
                                     std::size_t, const void*, Handle y, void* y_data) {
  return compute(handle, {x_data, w_data, y_data}, Problem{convolution, x, w, y});
}

EXPORTED int cudnnConvolutionBackwardData(Handle handle, const void*, Handle w, const void* w_data,
                                          Handle y, const void* y_data, Handle convolution, int,
                                          void*, std::size_t, const void*, Handle x, void* x_data) {
  return compute(handle, {x_data, w_data, y_data}, Problem{convolution, x, w, y});
}

EXPORTED int cudnnConvolutionBackwardFilter(Handle handle, const void*, Handle x,
                                            const void* x_data, Handle y, const void* y_data,
                                            Handle convolution, int, void*, std::size_t,
                                            const void*, Handle w, void* w_data) {
  return compute(handle, {x_data, w_data, y_data}, Problem{convolution, x, w, y});
}

}  // namespace simulator::cudnn
