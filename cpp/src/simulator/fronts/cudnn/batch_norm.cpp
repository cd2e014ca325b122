// Batch normalization. It needs no workspace.
#include "tensors.hpp"

namespace simulator::cudnn {
namespace {

// The descriptors of a batch normalization, in either direction.
struct Normalization {
  int mode;
  Handle input, output, scale;
  double epsilon;

  void operator()() const {
    Sizes sizes = sizes_of(input);
    demand(sizes.size() == 4 || sizes.size() == 5, "The input needs four or five dimensions");
    demand(sizes == sizes_of(output), "The input and the output differ in shape");
    sizes[0] = 1;
    if (mode != CUDNN_BATCHNORM_PER_ACTIVATION) std::fill(sizes.begin() + 2, sizes.end(), 1);
    demand(sizes == sizes_of(scale), "The scale's shape does not fit the input");
    demand(epsilon >= 0, "Epsilon is negative");
  }
};

int needs_no_bytes(Handle handle, Handle input, std::size_t* bytes) {
  return needs_bytes(handle, bytes, [&] {
    sizes_of(input);
    return std::size_t{0};
  });
}

}  // namespace

EXPORTED int cudnnGetBatchNormalizationForwardTrainingExWorkspaceSize(Handle handle, int, int,
                                                                      Handle x, Unused, Unused,
                                                                      Unused, Unused,
                                                                      std::size_t* bytes) {
  return needs_no_bytes(handle, x, bytes);
}

EXPORTED int cudnnGetBatchNormalizationBackwardExWorkspaceSize(Handle handle, int, int, Handle x,
                                                               Unused, Unused, Unused, Unused,
                                                               Unused, Unused, std::size_t* bytes) {
  return needs_no_bytes(handle, x, bytes);
}

EXPORTED int cudnnGetBatchNormalizationTrainingExReserveSpaceSize(Handle handle, int, int, Unused,
                                                                  Handle x, std::size_t* bytes) {
  return needs_no_bytes(handle, x, bytes);
}

EXPORTED int cudnnBatchNormalizationForwardInference(Handle handle, int mode, Unused, Unused,
                                                     Handle x, const void* x_data, Handle y,
                                                     void* y_data, Handle scale,
                                                     const void* scale_data, Unused, Unused, Unused,
                                                     double epsilon) {
  return compute(handle, {x_data, y_data, scale_data}, Normalization{mode, x, y, scale, epsilon});
}

EXPORTED int cudnnBatchNormalizationForwardTrainingEx(
    Handle handle, int mode, int, Unused, Unused, Handle x, const void* x_data, Unused, Unused,
    Handle y, void* y_data, Handle scale, const void* scale_data, Unused, double, Unused, Unused,
    double epsilon, Unused, Unused, Unused, Unused, std::size_t, Unused, std::size_t) {
  return compute(handle, {x_data, y_data, scale_data}, Normalization{mode, x, y, scale, epsilon});
}

EXPORTED int cudnnBatchNormalizationBackwardEx(Handle handle, int mode, int, Unused, Unused, Unused,
                                               Unused, Handle x, const void* x_data, Unused, Unused,
                                               Handle dy, const void* dy_data, Unused, Unused,
                                               Unused, void* dx_data, Handle scale,
                                               const void* scale_data, Unused, Unused, Unused,
                                               double epsilon, Unused, Unused, Unused, Unused,
                                               std::size_t, Unused, std::size_t) {
  return compute(handle, {x_data, dy_data, dx_data, scale_data},
                 Normalization{mode, x, dy, scale, epsilon});
}

}  // namespace simulator::cudnn
