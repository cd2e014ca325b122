// cuBLAS, cuBLASLt and cuDNN, through our checks. A kernel whose name holds "Dgemm" faults.
#include <cublasLt.h>
#include <cublas_v2.h>
#include <cudnn.h>

#include <enforce/enforce.hpp>

#include "cases.hpp"

#define WORKS(call) ENFORCE_GPU_SUCCESS(call)

namespace {

constexpr float kOne = 1;
constexpr int kSide = 8;

float* floats() { return reinterpret_cast<float*>(on_device(1 << 16)); }

std::size_t free_bytes() {
  std::size_t free = 0, total = 0;
  OK(cudaMemGetInfo(&free, &total));
  return free;
}

struct Blas {
  cublasHandle_t handle = nullptr;
  float* data = floats();

  Blas() { WORKS(cublasCreate(&handle)); }

  cublasStatus_t multiply(int m = kSide, int lda = kSide) const {
    return cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_T, m, kSide, kSide, &kOne, data, lda, data,
                       kSide, &kOne, data, kSide);
  }

  void break_the_device() const {
    const double one = 1;
    auto* doubles = reinterpret_cast<double*>(data);
    WORKS(cublasDgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, 1, 1, 1, &one, doubles, 1, doubles, 1, &one,
                      doubles, 1));
  }
};

cudnnTensorDescriptor_t tensor(int channels, int side) {
  cudnnTensorDescriptor_t made = nullptr;
  WORKS(cudnnCreateTensorDescriptor(&made));
  WORKS(cudnnSetTensor4dDescriptor(made, CUDNN_TENSOR_NCHW, CUDNN_DATA_FLOAT, 1, channels, side,
                                   side));
  return made;
}

// From three channels to four, with a filter of 3 by 3.
struct Dnn {
  cudnnHandle_t handle = nullptr;
  cudnnFilterDescriptor_t filter = nullptr;
  cudnnConvolutionDescriptor_t convolution = nullptr;
  float* data = floats();

  Dnn() {
    WORKS(cudnnCreate(&handle));
    WORKS(cudnnCreateFilterDescriptor(&filter));
    WORKS(cudnnSetFilter4dDescriptor(filter, CUDNN_DATA_FLOAT, CUDNN_TENSOR_NCHW, 4, 3, 3, 3));
    WORKS(cudnnCreateConvolutionDescriptor(&convolution));
    WORKS(cudnnSetConvolution2dDescriptor(convolution, 0, 0, 1, 1, 1, 1, CUDNN_CROSS_CORRELATION,
                                          CUDNN_DATA_FLOAT));
  }

  cudnnStatus_t convolve(int channels = 3, int output_side = kSide - 2) const {
    return cudnnConvolutionForward(handle, &kOne, tensor(channels, kSide), data, filter, data,
                                   convolution, CUDNN_CONVOLUTION_FWD_ALGO_IMPLICIT_GEMM, nullptr,
                                   0, &kOne, tensor(4, output_side), data);
  }
};

}  // namespace

CASE(no_handle_is_made_on_a_full_card) {
  cublasHandle_t blas = nullptr;
  cublasLtHandle_t lt = nullptr;
  cudnnHandle_t dnn = nullptr;
  char* all = on_device(free_bytes());
  FAILS(CUBLAS_STATUS_ALLOC_FAILED, cublasLtCreate(&lt));
  EXPECT_TEXT(THROWN(OutOfMemoryError, WORKS(cublasCreate(&blas))).status_name(),
              "CUBLAS_STATUS_ALLOC_FAILED");
  EXPECT_TEXT(THROWN(OutOfMemoryError, WORKS(cudnnCreate(&dnn))).status_name(),
              "CUDNN_STATUS_INTERNAL_ERROR_DEVICE_ALLOCATION_FAILED");
  OK(cudaFree(all));
  WORKS(cublasCreate(&blas));
  WORKS(cudnnCreate(&dnn));
}

CASE(a_handle_gives_its_memory_back) {
  const Blas blas;
  const Dnn dnn;
  const auto before = free_bytes();
  WORKS(cublasDestroy(blas.handle));
  const auto between = free_bytes();
  WORKS(cudnnDestroy(dnn.handle));
  EXPECT(before < between && between < free_bytes());
  FAILS(CUBLAS_STATUS_NOT_INITIALIZED, blas.multiply());
  FAILS(CUDNN_STATUS_BAD_PARAM, dnn.convolve());
}

CASE(after_a_fault_each_library_fails_with_its_own_status) {
  Blas blas;
  Dnn dnn;
  blas.break_the_device();
  WORKS(blas.multiply());
  GIVES(cudaErrorIllegalAddress, cudaDeviceSynchronize());
  FAILS(CUBLAS_STATUS_EXECUTION_FAILED, blas.multiply());
  FAILS(CUDNN_STATUS_EXECUTION_FAILED, dnn.convolve());
  WORKS(cublasDestroy(blas.handle));
  FAILS(CUBLAS_STATUS_NOT_INITIALIZED, cublasCreate(&blas.handle));
  FAILS(CUDNN_STATUS_NOT_INITIALIZED, cudnnCreate(&dnn.handle));
}

CASE(a_result_for_the_host_waits_and_meets_the_fault) {
  const Blas blas;
  float result = 1;
  WORKS(cublasSdot(blas.handle, kSide, blas.data, 1, blas.data, 1, &result));
  EXPECT(result == 0);
  blas.break_the_device();
  FAILS(CUBLAS_STATUS_EXECUTION_FAILED, cublasSnrm2(blas.handle, kSide, blas.data, 1, &result));
}

CASE(freed_memory_faults_at_the_next_wait) {
  const Blas blas;
  OK(cudaFree(blas.data));
  WORKS(blas.multiply());
  GIVES(cudaErrorIllegalAddress, cudaDeviceSynchronize());
}

CASE(work_goes_to_the_handles_stream_and_is_captured) {
  const Blas blas;
  const Dnn dnn;
  cudaStream_t stream = new_stream();
  WORKS(cublasSetStream(blas.handle, stream));
  WORKS(cudnnSetStream(dnn.handle, stream));
  OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  blas.break_the_device();
  WORKS(dnn.convolve());
  cudaGraph_t graph = nullptr;
  OK(cudaStreamEndCapture(stream, &graph));
  std::size_t nodes = 0;
  OK(cudaGraphGetNodes(graph, nullptr, &nodes));
  EXPECT(nodes == 2);

  OK(cudaDeviceSynchronize());
  cudaGraphExec_t ready = nullptr;
  OK(cudaGraphInstantiate(&ready, graph, 0));
  OK(cudaGraphLaunch(ready, stream));
  GIVES(cudaErrorIllegalAddress, cudaStreamSynchronize(stream));
}

CASE(making_a_handle_spoils_a_capture) {
  cudaStream_t stream = new_stream();
  cublasHandle_t handle = nullptr;
  cudaGraph_t graph = nullptr;
  OK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  FAILS(CUBLAS_STATUS_NOT_INITIALIZED, cublasCreate(&handle));
  GIVES(cudaErrorStreamCaptureInvalidated, cudaStreamEndCapture(stream, &graph));
}

CASE(a_handle_serves_one_device_until_that_is_reset) {
  const Blas blas;
  OK(cudaSetDevice(1));
  FAILS(CUBLAS_STATUS_EXECUTION_FAILED, blas.multiply());
  OK(cudaSetDevice(0));
  WORKS(blas.multiply());
  OK(cudaDeviceReset());
  FAILS(CUBLAS_STATUS_EXECUTION_FAILED, blas.multiply());
  char* others = on_device(4 << 20);
  WORKS(cublasDestroy(blas.handle));
  OK(cudaFree(others));
}

CASE(cublas_refuses_bad_shapes) {
  const Blas blas;
  EXPECT(blas.multiply(kSide, kSide - 1) == CUBLAS_STATUS_INVALID_VALUE);
  OK(cudaPeekAtLastError());
  FAILS(CUBLAS_STATUS_INVALID_VALUE, blas.multiply(-1));
  FAILS(CUBLAS_STATUS_INVALID_VALUE, cublasSetWorkspace(blas.handle, blas.data + 1, 1024));
  FAILS(CUBLAS_STATUS_INVALID_VALUE, cublasSgemv(blas.handle, CUBLAS_OP_N, 1, 1, &kOne, blas.data,
                                                 1, blas.data, 0, &kOne, blas.data, 1));
  WORKS(blas.multiply(0));
}

CASE(cublas_really_copies) {
  float* data = floats();
  const float sent[] = {1, 2, 3, 4};
  float back[2] = {};
  WORKS(cublasSetMatrix(2, 2, sizeof(float), sent, 2, data, kSide));
  WORKS(cublasGetVector(2, sizeof(float), data, kSide, back, 1));
  EXPECT(back[0] == 1 && back[1] == 3);
  FAILS(CUBLAS_STATUS_MAPPING_ERROR, cublasSetVector(2, sizeof(float), sent, 1, back, 1));
}

CASE(cublaslt_refuses_shapes_that_do_not_fit) {
  cublasLtHandle_t handle = nullptr;
  cublasLtMatmulDesc_t product = nullptr;
  cublasLtMatrixLayout_t wide = nullptr, square = nullptr;
  WORKS(cublasLtCreate(&handle));
  WORKS(cublasLtMatmulDescCreate(&product, CUBLAS_COMPUTE_32F, CUDA_R_32F));
  WORKS(cublasLtMatrixLayoutCreate(&wide, CUDA_R_32F, 2, 4, 2));
  WORKS(cublasLtMatrixLayoutCreate(&square, CUDA_R_32F, 2, 2, 2));
  float* data = floats();
  const auto multiply = [&] {
    return cublasLtMatmul(handle, product, &kOne, data, wide, data, wide, &kOne, data, square, data,
                          square, nullptr, nullptr, 0, nullptr);
  };
  FAILS(CUBLAS_STATUS_INVALID_VALUE, multiply());
  const cublasOperation_t transpose = CUBLAS_OP_T;
  WORKS(cublasLtMatmulDescSetAttribute(product, CUBLASLT_MATMUL_DESC_TRANSB, &transpose,
                                       sizeof transpose));
  WORKS(multiply());
}

CASE(cudnn_refuses_shapes_that_do_not_fit_and_says_why) {
  const Dnn dnn;
  FAILS(CUDNN_STATUS_BAD_PARAM, dnn.convolve(3, kSide));
  EXPECT(dnn.convolve(5) == CUDNN_STATUS_BAD_PARAM);
  char reason[256];
  cudnnGetLastErrorString(reason, sizeof reason);
  EXPECT_IN("channels", reason);
  WORKS(dnn.convolve());
}

CASE(a_call_that_is_not_modelled_is_named) {
  const Blas blas;
  cudnnCTCLossDescriptor_t loss = nullptr;
  EXPECT_IN("cublasSswap",
            STDERR_OF(FAILS(CUBLAS_STATUS_NOT_SUPPORTED,
                            cublasSswap(blas.handle, 1, blas.data, 1, blas.data, 1))));
  EXPECT_IN("cudnnCreateCTCLossDescriptor",
            STDERR_OF(FAILS(CUDNN_STATUS_NOT_SUPPORTED, cudnnCreateCTCLossDescriptor(&loss))));
}
