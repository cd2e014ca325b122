// Products of matrices. The types of their elements make no difference here.
#include "call.hpp"

namespace simulator::cublas {
namespace {

struct Factor {
  int operation;
  const void* start;
  int leading;
};

struct Product {
  int m, n, k;
  Factor a, b;
  void* c;
  int ldc;
  const void* alpha;
  const void* beta;
  int batches = 1;
};

void check_factor(const Factor& factor, int rows, int columns) {
  if (transposes(factor.operation)) std::swap(rows, columns);
  check({rows, columns, factor.leading});
}

int multiply(Handle handle, const Product& product, const char* name = __builtin_FUNCTION()) {
  return call(handle, [&](const Blas& blas) {
    check_factor(product.a, product.m, product.k);
    check_factor(product.b, product.k, product.n);
    check({product.m, product.n, product.ldc});
    require(product.batches >= 0);
    if (product.m == 0 || product.n == 0 || product.batches == 0) return;
    require(product.alpha != nullptr && product.beta != nullptr);
    std::vector<const void*> operands{product.c};
    if (product.k > 0) operands.insert(operands.end(), {product.a.start, product.b.start});
    launch_in_session(blas, blas.stream, name, operands);
  });
}

}  // namespace

// The functions differ in what follows each matrix, and name their other parameters alike.
#define SHAPE Handle handle, int op_a, int op_b, int m, int n, int k, const void *alpha
#define PRODUCT m, n, k, {op_a, a, lda}, {op_b, b, ldb}, c, ldc, alpha, beta

#define PRODUCTS_OF(type)                                                                       \
  EXPORTED int cublas##type##gemmBatched(SHAPE, const void* a, int lda, const void* b, int ldb, \
                                         const void* beta, void* c, int ldc, int batches) {     \
    return multiply(handle, {PRODUCT, batches});                                                \
  }                                                                                             \
  EXPORTED int cublas##type##gemmStridedBatched(                                                \
      SHAPE, const void* a, int lda, long long, const void* b, int ldb, long long,              \
      const void* beta, void* c, int ldc, long long, int batches) {                             \
    return multiply(handle, {PRODUCT, batches});                                                \
  }

#define GEMM(name)                                                                           \
  EXPORTED int name(SHAPE, const void* a, int lda, const void* b, int ldb, const void* beta, \
                    void* c, int ldc) {                                                      \
    return multiply(handle, {PRODUCT});                                                      \
  }

PRODUCTS_OF(H)
PRODUCTS_OF(S)
PRODUCTS_OF(D)
PRODUCTS_OF(C)
PRODUCTS_OF(Z)
GEMM(cublasHgemm)
GEMM(cublasSgemm_v2)
GEMM(cublasDgemm_v2)
GEMM(cublasCgemm_v2)
GEMM(cublasZgemm_v2)

EXPORTED int cublasSgemmEx(SHAPE, const void* a, int, int lda, const void* b, int, int ldb,
                           const void* beta, void* c, int, int ldc) {
  return multiply(handle, {PRODUCT});
}

EXPORTED int cublasGemmEx(SHAPE, const void* a, int, int lda, const void* b, int, int ldb,
                          const void* beta, void* c, int, int ldc, int, int) {
  return multiply(handle, {PRODUCT});
}

EXPORTED int cublasGemmBatchedEx(SHAPE, const void* a, int, int lda, const void* b, int, int ldb,
                                 const void* beta, void* c, int, int ldc, int batches, int, int) {
  return multiply(handle, {PRODUCT, batches});
}

EXPORTED int cublasGemmStridedBatchedEx(SHAPE, const void* a, int, int lda, long long,
                                        const void* b, int, int ldb, long long, const void* beta,
                                        void* c, int, int ldc, long long, int batches, int, int) {
  return multiply(handle, {PRODUCT, batches});
}

#undef SHAPE
#undef PRODUCT

}  // namespace simulator::cublas
