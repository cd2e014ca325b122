// Prints the statuses of calls that the real cuBLAS and cuDNN answer with no GPU.
#include <cublasLt.h>
#include <cublas_v2.h>
#include <cudnn.h>

#include <cstdint>
#include <cstdio>

#define PROBE(call) std::printf("%d %s\n", static_cast<int>(call), #call)

namespace {

constexpr auto kFloat = CUDNN_DATA_FLOAT;
constexpr auto kNchw = CUDNN_TENSOR_NCHW;

void probe_cublas() {
  PROBE(cublasCreate(nullptr));
  PROBE(cublasDestroy(nullptr));
  PROBE(cublasSetStream(nullptr, nullptr));
  PROBE(cublasLtDestroy(nullptr));
  PROBE(cublasLtMatmulDescDestroy(nullptr));
  cublasLtMatrixLayout_t layout = nullptr;
  const std::int64_t wide = 2;
  PROBE(cublasLtMatrixLayoutCreate(nullptr, CUDA_R_32F, 4, 4, 4));
  PROBE(cublasLtMatrixLayoutCreate(&layout, CUDA_R_32F, 4, 4, 1));
  PROBE(cublasLtMatrixLayoutSetAttribute(layout, CUBLASLT_MATRIX_LAYOUT_ROWS, &wide, 8));
  PROBE(cublasLtMatrixLayoutSetAttribute(layout, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT, &wide, 8));
  PROBE(cublasLtMatrixLayoutSetAttribute(layout, CUBLASLT_MATRIX_LAYOUT_ROWS, nullptr, 8));
  std::puts(cublasGetStatusName(CUBLAS_STATUS_ALLOC_FAILED));
  std::puts(cublasGetStatusString(CUBLAS_STATUS_ALLOC_FAILED));
}

void probe_convolution() {
  cudnnTensorDescriptor_t x = nullptr;
  cudnnFilterDescriptor_t w = nullptr;
  cudnnConvolutionDescriptor_t convolution = nullptr;
  PROBE(cudnnCreateTensorDescriptor(nullptr));
  PROBE(cudnnDestroyTensorDescriptor(nullptr));
  PROBE(cudnnCreateTensorDescriptor(&x));
  PROBE(cudnnSetTensor4dDescriptor(x, kNchw, kFloat, 0, 1, 1, 1));
  PROBE(cudnnSetTensor4dDescriptor(x, kNchw, kFloat, 65536, 65536, 2, 2));
  const int ones[] = {1, 1, 1, 1, 1, 1, 1, 1, 1};
  for (const int count : {0, 1, 2, 8, 9}) {
    PROBE(cudnnSetTensorNdDescriptor(x, kFloat, count, ones, ones));
  }
  PROBE(cudnnCreateFilterDescriptor(&w));
  PROBE(cudnnSetFilter4dDescriptor(w, kFloat, kNchw, 0, 3, 3, 3));
  PROBE(cudnnSetFilter4dDescriptor(w, kFloat, kNchw, 8, 3, 3, 3));
  PROBE(cudnnCreateConvolutionDescriptor(&convolution));
  PROBE(cudnnSetConvolutionGroupCount(convolution, 0));
  for (const int size : {-1, 0, 2}) {
    PROBE(cudnnSetConvolution2dDescriptor(convolution, size, 1, size, 1, 1, 2, CUDNN_CONVOLUTION,
                                          kFloat));
  }
  for (const int channels : {3, 4}) {
    int n = 0, c = 0, height = 0, width = 0;
    PROBE(cudnnSetTensor4dDescriptor(x, kNchw, kFloat, 2, channels, 16, 16));
    PROBE(cudnnGetConvolution2dForwardOutputDim(convolution, x, w, &n, &c, &height, &width));
    std::printf("%d %d %d %d\n", n, c, height, width);
  }
}

void probe_graph_api() {
  cudnnBackendDescriptor_t tensor = nullptr;
  const std::int64_t good[] = {16, 1, 1, 1}, bad[] = {1, -1, 1, 1};
  std::int64_t count = 0, answer[4];
  const auto set = [&](auto name, int elements, const std::int64_t* values) {
    return cudnnBackendSetAttribute(tensor, name, CUDNN_TYPE_INT64, elements, values);
  };
  const auto get = [&](auto name) {
    return cudnnBackendGetAttribute(tensor, name, CUDNN_TYPE_INT64, 4, &count, answer);
  };
  PROBE(cudnnBackendFinalize(nullptr));
  PROBE(cudnnBackendCreateDescriptor(CUDNN_BACKEND_TENSOR_DESCRIPTOR, &tensor));
  PROBE(cudnnBackendFinalize(tensor));
  PROBE(cudnnBackendSetAttribute(tensor, CUDNN_ATTR_TENSOR_DATA_TYPE, CUDNN_TYPE_DATA_TYPE, 1,
                                 &kFloat));
  PROBE(set(CUDNN_ATTR_TENSOR_UNIQUE_ID, 1, nullptr));
  PROBE(set(CUDNN_ATTR_TENSOR_UNIQUE_ID, 1, good));
  PROBE(set(CUDNN_ATTR_TENSOR_BYTE_ALIGNMENT, 1, good));
  PROBE(set(CUDNN_ATTR_TENSOR_STRIDES, 4, good));
  PROBE(set(CUDNN_ATTR_TENSOR_DIMENSIONS, 4, bad));
  PROBE(cudnnBackendFinalize(tensor));
  PROBE(set(CUDNN_ATTR_TENSOR_DIMENSIONS, 4, good));
  PROBE(get(CUDNN_ATTR_TENSOR_DIMENSIONS));
  PROBE(cudnnBackendFinalize(tensor));
  PROBE(cudnnBackendFinalize(tensor));
  PROBE(set(CUDNN_ATTR_TENSOR_DIMENSIONS, 4, good));
  PROBE(get(CUDNN_ATTR_TENSOR_DIMENSIONS));
  PROBE(count);
}

}  // namespace

int main() {
  probe_cublas();
  PROBE(cudnnCreate(nullptr));
  PROBE(cudnnDestroy(nullptr));
  PROBE(cudnnSetStream(nullptr, nullptr));
  std::puts(cudnnGetErrorString(CUDNN_STATUS_EXECUTION_FAILED));
  probe_convolution();
  probe_graph_api();
}
