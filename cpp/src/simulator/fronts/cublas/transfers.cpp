// cuBLAS's own copies between the host and the device.
#include "call.hpp"
#include "model/transfer.hpp"

namespace simulator::cublas {
namespace {

int copy_matrix(Direction direction, int rows, int columns, int element_bytes, const void* from,
                int from_leading, void* to, int to_leading) {
  if (rows < 0 || columns < 0 || element_bytes <= 0 || from_leading <= 0 || to_leading <= 0) {
    return CUBLAS_STATUS_INVALID_VALUE;
  }
  const auto size = [](int count) { return static_cast<std::size_t>(count); };
  const auto bytes = [&](int count) { return size(count) * size(element_bytes); };
  const Outcome outcome = enter([&] {
    copy_and_wait(
        {to, from, bytes(rows), direction, size(columns), bytes(to_leading), bytes(from_leading)});
  });
  return outcome.status == Status::ok ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_MAPPING_ERROR;
}

}  // namespace

EXPORTED int cublasSetMatrix(int rows, int columns, int bytes, const void* a, int lda, void* b,
                             int ldb) {
  return copy_matrix(Direction::host_to_device, rows, columns, bytes, a, lda, b, ldb);
}

EXPORTED int cublasGetMatrix(int rows, int columns, int bytes, const void* a, int lda, void* b,
                             int ldb) {
  return copy_matrix(Direction::device_to_host, rows, columns, bytes, a, lda, b, ldb);
}

EXPORTED int cublasSetVector(int n, int bytes, const void* x, int x_step, void* y, int y_step) {
  return cublasSetMatrix(1, n, bytes, x, x_step, y, y_step);
}

EXPORTED int cublasGetVector(int n, int bytes, const void* x, int x_step, void* y, int y_step) {
  return cublasGetMatrix(1, n, bytes, x, x_step, y, y_step);
}

}  // namespace simulator::cublas
