#include "tensors.hpp"

namespace simulator::cudnn {
namespace {

void check_format(int format) {
  demand(format >= CUDNN_TENSOR_NCHW && format <= CUDNN_TENSOR_NCHW_VECT_C, "Unknown format");
}

void check_type(int type) {
  demand(type >= CUDNN_DATA_FLOAT && type <= CUDNN_DATA_FP8_E5M3, "Unknown type of data");
}

}  // namespace

Sizes sizes_at(const int* start, int count) {
  demand(start != nullptr && count > 0, "There are no dimensions");
  demand(count <= CUDNN_DIM_MAX, "There are too many dimensions", CUDNN_STATUS_NOT_SUPPORTED);
  return {start, start + count};
}

void check_at_least(std::int64_t least, const Sizes& sizes) {
  for (const auto size : sizes) {
    demand(size >= least, least > 0 ? "A size is not positive" : "A size is negative");
  }
}

Tensor packed(int type, const Sizes& sizes) {
  check_at_least(1, sizes);
  Tensor tensor{type, sizes, sizes};
  std::int64_t elements = 1;
  for (auto at = sizes.size(); at-- > 0;) {
    tensor.strides[at] = elements;
    elements *= sizes[at];
    demand(elements <= INT32_MAX, "The tensor is too large", CUDNN_STATUS_NOT_SUPPORTED);
  }
  return tensor;
}

const Sizes& sizes_of(Handle tensor) {
  const auto& sizes = described<Tensor>(tensor).sizes;
  demand(!sizes.empty(), "A tensor's descriptor has not been set");
  return sizes;
}

DESCRIPTOR(Tensor, Tensor)
DESCRIPTOR(Filter, Filter)

EXPORTED int cudnnSetTensorNdDescriptor(Handle tensor, int type, int count, const int* sizes,
                                        const int* strides) {
  return call([&] {
    check_type(type);
    demand(count > 1, "A tensor needs at least two dimensions");
    check_at_least(1, sizes_at(sizes, count));
    described<Tensor>(tensor) = {type, sizes_at(sizes, count), sizes_at(strides, count)};
  });
}

EXPORTED int cudnnSetTensor4dDescriptor(Handle tensor, int format, int type, int n, int c, int h,
                                        int w) {
  return call([&] {
    check_format(format);
    check_type(type);
    Tensor made = packed(type, {n, c, h, w});
    if (format == CUDNN_TENSOR_NHWC) made.strides = {made.strides[0], 1, std::int64_t{w} * c, c};
    described<Tensor>(tensor) = std::move(made);
  });
}

EXPORTED int cudnnGetTensorNdDescriptor(Handle handle, int wanted, int* type, int* count,
                                        int* sizes, int* strides) {
  return call([&] {
    const auto& tensor = described<Tensor>(handle);
    require(wanted > 0 && sizes != nullptr && strides != nullptr);
    store_if_asked(type, tensor.type);
    store_if_asked(count, tensor.sizes.size());
    const auto given = std::min(tensor.sizes.size(), static_cast<std::size_t>(wanted));
    std::copy_n(tensor.sizes.begin(), given, sizes);
    std::copy_n(tensor.strides.begin(), given, strides);
  });
}

EXPORTED int cudnnSetFilterNdDescriptor(Handle filter, int type, int format, int count,
                                        const int* sizes) {
  return call([&] {
    check_format(format);
    check_type(type);
    check_at_least(1, sizes_at(sizes, count));
    described<Filter>(filter).sizes = sizes_at(sizes, count);
  });
}

EXPORTED int cudnnSetFilter4dDescriptor(Handle filter, int type, int format, int k, int c, int h,
                                        int w) {
  const int sizes[] = {k, c, h, w};
  return cudnnSetFilterNdDescriptor(filter, type, format, 4, sizes);
}

}  // namespace simulator::cudnn
