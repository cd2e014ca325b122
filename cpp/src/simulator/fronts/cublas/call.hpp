// How a function of cuBLAS or cuBLASLt enters the model. Like the real ones, they leave the
// runtime's last error alone.
#pragma once

#include <algorithm>
#include <cstdint>

#include "fronts/front.hpp"
#include "generated.hpp"
#include "model/session.hpp"

namespace simulator::cublas {

// A handle of cuBLAS also serves cuBLASLt.
struct Blas : Session {
  int pointer_mode = CUBLAS_POINTER_MODE_HOST;
  int math_mode = CUBLAS_DEFAULT_MATH;
  int atomics_mode = CUBLAS_ATOMICS_NOT_ALLOWED;
  int processors = 0;
};

int call(const std::function<void()>& action);
int call(Handle handle, const std::function<void(Blas&)>& action);

// A matrix as it lies in memory, column after column.
struct Matrix {
  std::int64_t rows;
  std::int64_t columns;
  std::int64_t leading;  // the distance between columns
};

inline void check(const Matrix& matrix) {
  require(matrix.rows >= 0 && matrix.columns >= 0 &&
          matrix.leading >= std::max<std::int64_t>(matrix.rows, 1));
}

inline bool transposes(int operation) {
  require(operation >= CUBLAS_OP_N && operation <= CUBLAS_OP_C);
  return operation != CUBLAS_OP_N;
}

inline void check_workspace(const void* workspace) {
  constexpr std::uintptr_t kAlignment = 256;
  require(reinterpret_cast<std::uintptr_t>(workspace) % kAlignment == 0);
}

}  // namespace simulator::cublas
