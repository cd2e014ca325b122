// Work on vectors. Every result is zero.
#include <cstring>

#include "call.hpp"

namespace simulator::cublas {
namespace {

int update(Handle handle, int count, const std::vector<const void*>& vectors,
           const char* name = __builtin_FUNCTION()) {
  return call(handle, [&](const Blas& blas) {
    if (count > 0) launch_in_session(blas, blas.stream, name, vectors);
  });
}

std::size_t bytes_of_result(int type) {
  if (type == CUDA_R_16F || type == CUDA_R_16BF) return 2;
  if (type == CUDA_R_32F) return 4;
  if (type == CUDA_R_64F || type == CUDA_C_32F) return 8;
  require(type == CUDA_C_64F, Status::not_supported);
  return 16;
}

// A result for the host is waited for, so this is where a fault can arrive.
int reduce(Handle handle, int count, std::vector<const void*> vectors, void* result,
           int result_type, const char* name = __builtin_FUNCTION()) {
  return call(handle, [&](const Blas& blas) {
    require(result != nullptr);
    const std::size_t bytes = bytes_of_result(result_type);
    const bool is_for_host = blas.pointer_mode == CUBLAS_POINTER_MODE_HOST;
    if (count <= 0) vectors.clear();
    if (!is_for_host) vectors.push_back(result);
    launch_in_session(blas, blas.stream, name, vectors);
    if (!is_for_host) return;
    synchronize_stream(blas.stream);
    std::memset(result, 0, bytes);
  });
}

int multiply_vector(Handle handle, int operation, const Matrix& matrix, int x_step, int y_step,
                    const std::vector<const void*>& operands,
                    const char* name = __builtin_FUNCTION()) {
  return call(handle, [&](const Blas& blas) {
    transposes(operation);
    check(matrix);
    require(x_step != 0 && y_step != 0);
    if (matrix.rows > 0 && matrix.columns > 0) launch_in_session(blas, blas.stream, name, operands);
  });
}

}  // namespace

#define UPDATES_OF(type)                                                                      \
  EXPORTED int cublas##type##scal_v2(Handle handle, int n, const void*, void* x, int) {       \
    return update(handle, n, {x});                                                            \
  }                                                                                           \
  EXPORTED int cublas##type##axpy_v2(Handle handle, int n, const void*, const void* x, int,   \
                                     void* y, int) {                                          \
    return update(handle, n, {x, y});                                                         \
  }                                                                                           \
  EXPORTED int cublas##type##gemv_v2(Handle handle, int operation, int m, int n, const void*, \
                                     const void* a, int lda, const void* x, int x_step,       \
                                     const void*, void* y, int y_step) {                      \
    return multiply_vector(handle, operation, {m, n, lda}, x_step, y_step, {a, x, y});        \
  }

#define DOT(name, type)                                                                           \
  EXPORTED int name(Handle handle, int n, const void* x, int, const void* y, int, void* result) { \
    return reduce(handle, n, {x, y}, result, type);                                               \
  }

#define NORM(name, type)                                                      \
  EXPORTED int name(Handle handle, int n, const void* x, int, void* result) { \
    return reduce(handle, n, {x}, result, type);                              \
  }

UPDATES_OF(S)
UPDATES_OF(D)
UPDATES_OF(C)
UPDATES_OF(Z)
DOT(cublasSdot_v2, CUDA_R_32F)
DOT(cublasDdot_v2, CUDA_R_64F)
DOT(cublasCdotu_v2, CUDA_C_32F)
DOT(cublasCdotc_v2, CUDA_C_32F)
DOT(cublasZdotu_v2, CUDA_C_64F)
DOT(cublasZdotc_v2, CUDA_C_64F)
NORM(cublasSnrm2_v2, CUDA_R_32F)
NORM(cublasDnrm2_v2, CUDA_R_64F)
NORM(cublasSasum_v2, CUDA_R_32F)
NORM(cublasDasum_v2, CUDA_R_64F)

EXPORTED int cublasDotEx(Handle handle, int n, const void* x, int, int, const void* y, int, int,
                         void* result, int result_type, int) {
  return reduce(handle, n, {x, y}, result, result_type);
}

}  // namespace simulator::cublas
