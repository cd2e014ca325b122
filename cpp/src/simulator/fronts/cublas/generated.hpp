// Written by tools/generate_simulator.py from the vendor's headers. Do not edit.
// clang-format off
#pragma once

#include <cstdint>

namespace simulator::cublas {

constexpr auto CUBLASLT_MATMUL_DESC_TRANSA = 3;
constexpr auto CUBLASLT_MATMUL_DESC_TRANSB = 4;
constexpr auto CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT = 5;
constexpr auto CUBLASLT_MATRIX_LAYOUT_COLS = 3;
constexpr auto CUBLASLT_MATRIX_LAYOUT_LD = 4;
constexpr auto CUBLASLT_MATRIX_LAYOUT_ORDER = 1;
constexpr auto CUBLASLT_MATRIX_LAYOUT_ROWS = 2;
constexpr auto CUBLASLT_ORDER_COL = 0;
constexpr auto CUBLASLT_ORDER_ROW = 1;
constexpr auto CUBLAS_ATOMICS_ALLOWED = 1;
constexpr auto CUBLAS_ATOMICS_NOT_ALLOWED = 0;
constexpr auto CUBLAS_DEFAULT_MATH = 0;
constexpr auto CUBLAS_OP_C = 2;
constexpr auto CUBLAS_OP_N = 0;
constexpr auto CUBLAS_POINTER_MODE_DEVICE = 1;
constexpr auto CUBLAS_POINTER_MODE_HOST = 0;
constexpr auto CUBLAS_STATUS_ALLOC_FAILED = 3;
constexpr auto CUBLAS_STATUS_ARCH_MISMATCH = 8;
constexpr auto CUBLAS_STATUS_EXECUTION_FAILED = 13;
constexpr auto CUBLAS_STATUS_INVALID_VALUE = 7;
constexpr auto CUBLAS_STATUS_MAPPING_ERROR = 11;
constexpr auto CUBLAS_STATUS_NOT_INITIALIZED = 1;
constexpr auto CUBLAS_STATUS_NOT_SUPPORTED = 15;
constexpr auto CUBLAS_STATUS_SUCCESS = 0;
constexpr auto CUBLAS_VER_MAJOR = 13;
constexpr auto CUBLAS_VER_MINOR = 11;
constexpr auto CUBLAS_VER_PATCH = 0;
constexpr auto CUDART_VERSION = 13050;
constexpr auto CUDA_C_32F = 4;
constexpr auto CUDA_C_64F = 5;
constexpr auto CUDA_R_16BF = 14;
constexpr auto CUDA_R_16F = 2;
constexpr auto CUDA_R_32F = 0;
constexpr auto CUDA_R_64F = 1;
constexpr auto MAJOR_VERSION = 0;
constexpr auto MINOR_VERSION = 1;
constexpr auto PATCH_LEVEL = 2;
struct alignas(8) cublasLtMatmulHeuristicResult_t {
  char unused_0[76];
  float wavesCount;
  char unused_80[16];
};

struct StatusRow { int code; const char* name; const char* text; };
inline constexpr StatusRow kStatuses[] = {
  {0, "CUBLAS_STATUS_SUCCESS", "success"},
  {1, "CUBLAS_STATUS_NOT_INITIALIZED", "the library was not initialized"},
  {3, "CUBLAS_STATUS_ALLOC_FAILED", "the resource allocation failed"},
  {7, "CUBLAS_STATUS_INVALID_VALUE", "an unsupported value or parameter was passed to the function"},
  {8, "CUBLAS_STATUS_ARCH_MISMATCH", "the function requires an architectural feature absent from the device"},
  {11, "CUBLAS_STATUS_MAPPING_ERROR", "an access to GPU memory space failed"},
  {13, "CUBLAS_STATUS_EXECUTION_FAILED", "the function failed to launch on the GPU"},
  {14, "CUBLAS_STATUS_INTERNAL_ERROR", "an internal operation failed"},
  {15, "CUBLAS_STATUS_NOT_SUPPORTED", "the requested functionality is not supported"},
  {16, "CUBLAS_STATUS_LICENSE_ERROR", "the license check failed"},
};

}
