// cuBLASLt's product. There is one algorithm, and it needs no workspace.
#include <cstring>

#include "call.hpp"

namespace simulator::cublas {
namespace {

// Of the descriptors' attributes, only those that give the shapes are kept.
struct LtLayout {
  Matrix matrix{};
  std::int32_t order = CUBLASLT_ORDER_COL;
  std::int32_t batches = 1;
};

struct LtProduct {
  std::int32_t op_a = CUBLAS_OP_N;
  std::int32_t op_b = CUBLAS_OP_N;
};

struct LtPreference {};

template <class Descriptor>
int create(Handle* result, const Descriptor& descriptor = {}) {
  return call(
      storing(result, [&] { return add_handle(std::make_shared<Descriptor>(descriptor)); }));
}

template <class Descriptor>
int destroy(Handle handle) {
  return call([&] {
    if (handle != nullptr) remove_handle<Descriptor>(handle, Status::invalid_value);
  });
}

template <class Descriptor>
Descriptor& described(Handle handle) {
  return *from_handle<Descriptor>(handle, Status::invalid_value);
}

struct Value {
  const void* start;
  std::size_t bytes;

  Value(const void* buffer, std::size_t size) : start(buffer), bytes(size) {
    require(start != nullptr && bytes > 0);
  }

  template <class Field>
  void put_in(Field& field) const {
    require(bytes == sizeof field);
    std::memcpy(&field, start, bytes);
  }
};

// The rows and columns of the matrix, once the operation has been applied.
std::pair<std::int64_t, std::int64_t> shape_of(Handle handle, int operation = CUBLAS_OP_N) {
  const auto& layout = described<LtLayout>(handle);
  const auto [rows, columns, leading] = layout.matrix;
  if (layout.order == CUBLASLT_ORDER_COL) check({rows, columns, leading});
  if (layout.order == CUBLASLT_ORDER_ROW) check({columns, rows, leading});
  return transposes(operation) ? std::pair(columns, rows) : std::pair(rows, columns);
}

void check_shapes(Handle product, Handle a, Handle b, Handle c, Handle d) {
  const auto [m, k] = shape_of(a, described<LtProduct>(product).op_a);
  const auto [k_of_b, n] = shape_of(b, described<LtProduct>(product).op_b);
  require(k == k_of_b && shape_of(c) == std::pair(m, n) && shape_of(d) == std::pair(m, n));
}

}  // namespace

EXPORTED int cublasLtMatrixLayoutCreate(Handle* layout, int /*type*/, std::int64_t rows,
                                        std::int64_t columns, std::int64_t leading) {
  return create(layout, LtLayout{{rows, columns, leading}});
}

EXPORTED int cublasLtMatmulDescCreate(Handle* product, int /*compute type*/, int /*scale type*/) {
  return create<LtProduct>(product);
}

EXPORTED int cublasLtMatmulPreferenceCreate(Handle* wishes) { return create<LtPreference>(wishes); }

EXPORTED int cublasLtMatrixLayoutDestroy(Handle layout) { return destroy<LtLayout>(layout); }
EXPORTED int cublasLtMatmulDescDestroy(Handle product) { return destroy<LtProduct>(product); }
EXPORTED int cublasLtMatmulPreferenceDestroy(Handle wishes) {
  return destroy<LtPreference>(wishes);
}

EXPORTED int cublasLtMatrixLayoutSetAttribute(Handle handle, int name, const void* buffer,
                                              std::size_t bytes) {
  return call([&] {
    auto& layout = described<LtLayout>(handle);
    const Value value(buffer, bytes);
    if (name == CUBLASLT_MATRIX_LAYOUT_ORDER) value.put_in(layout.order);
    if (name == CUBLASLT_MATRIX_LAYOUT_ROWS) value.put_in(layout.matrix.rows);
    if (name == CUBLASLT_MATRIX_LAYOUT_COLS) value.put_in(layout.matrix.columns);
    if (name == CUBLASLT_MATRIX_LAYOUT_LD) value.put_in(layout.matrix.leading);
    if (name == CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT) value.put_in(layout.batches);
  });
}

EXPORTED int cublasLtMatmulDescSetAttribute(Handle handle, int name, const void* buffer,
                                            std::size_t bytes) {
  return call([&] {
    auto& product = described<LtProduct>(handle);
    const Value value(buffer, bytes);
    if (name == CUBLASLT_MATMUL_DESC_TRANSA) value.put_in(product.op_a);
    if (name == CUBLASLT_MATMUL_DESC_TRANSB) value.put_in(product.op_b);
  });
}

EXPORTED int cublasLtMatmulPreferenceSetAttribute(Handle handle, int /*name*/, const void* buffer,
                                                  std::size_t bytes) {
  return call([&] {
    described<LtPreference>(handle);
    require(buffer != nullptr && bytes > 0);
  });
}

EXPORTED int cublasLtMatmulAlgoGetHeuristic(Handle handle, Handle product, Handle a, Handle b,
                                            Handle c, Handle d, Handle wishes, int wanted,
                                            cublasLtMatmulHeuristicResult_t* results, int* found) {
  return call(handle, [&](Blas&) {
    described<LtPreference>(wishes);
    require(wanted > 0 && results != nullptr && found != nullptr);
    check_shapes(product, a, b, c, d);
    *results = {};
    results->wavesCount = 1;
    *found = 1;
  });
}

EXPORTED int cublasLtMatmul(Handle handle, Handle product, const void* alpha, const void* a,
                            Handle a_layout, const void* b, Handle b_layout, const void* beta,
                            const void* /*c*/, Handle c_layout, void* d, Handle d_layout,
                            const void* /*algorithm*/, void* workspace, std::size_t workspace_bytes,
                            Handle stream) {
  return call(handle, [&](const Blas& blas) {
    require(alpha != nullptr && beta != nullptr);
    require(workspace != nullptr || workspace_bytes == 0);
    check_workspace(workspace);
    check_shapes(product, a_layout, b_layout, c_layout, d_layout);
    launch_in_session(blas, stream, "cublasLtMatmul", {a, b, d});
  });
}

}  // namespace simulator::cublas
