// BLAS on cuBLAS, through its 64-bit entry points.
#include "backend/cuda/backend.h"

namespace gpublas::cuda {
namespace {

cublasOperation_t to_cublas(Trans trans) { return trans == Trans::no ? CUBLAS_OP_N : CUBLAS_OP_T; }
cublasFillMode_t to_cublas(Uplo uplo) {
  return uplo == Uplo::upper ? CUBLAS_FILL_MODE_UPPER : CUBLAS_FILL_MODE_LOWER;
}
cublasSideMode_t to_cublas(Side side) {
  return side == Side::left ? CUBLAS_SIDE_LEFT : CUBLAS_SIDE_RIGHT;
}
cublasDiagType_t to_cublas(Diag diag) {
  return diag == Diag::unit ? CUBLAS_DIAG_UNIT : CUBLAS_DIAG_NON_UNIT;
}
template <typename Other>
Other to_cublas(Other value) {
  return value;
}

// A routine in both precisions, as the first two arguments of Cublas::call().
#define BOTH(name) cublasS##name##_64, cublasD##name##_64

template <typename T>
class Cublas final : public Blas<T> {
  using typename Blas<T>::VectorIn;
  using typename Blas<T>::VectorOut;
  using typename Blas<T>::MatrixIn;
  using typename Blas<T>::MatrixOut;

 public:
  explicit Cublas(Context& context) : context_(context) {}

  void gemv(Trans trans, T alpha, MatrixIn a, VectorIn x, T beta, VectorOut y) override {
    call(BOTH(gemv), trans, a.rows, a.cols, &alpha, a.data, a.ld, lowest(x), x.stride, &beta,
         lowest(y), y.stride);
  }

  void gemm(Trans transa, Trans transb, T alpha, MatrixIn a, MatrixIn b, T beta,
            MatrixOut c) override {
    call(BOTH(gemm), transa, transb, c.rows, c.cols, cols_of(a, transa), &alpha, a.data, a.ld,
         b.data, b.ld, &beta, c.data, c.ld);
  }

  void trsm(Side side, Uplo uplo, Trans trans, Diag diag, T alpha, MatrixIn a,
            MatrixOut b) override {
    call(BOTH(trsm), side, uplo, trans, diag, b.rows, b.cols, &alpha, a.data, a.ld, b.data, b.ld);
  }

 private:
  template <typename Single, typename Double, typename... Arguments>
  void call(Single in_single, Double in_double, Arguments... arguments) {
    if constexpr (std::is_same_v<T, float>) {
      check(in_single(context_.blas(), to_cublas(arguments)...));
    } else {
      check(in_double(context_.blas(), to_cublas(arguments)...));
    }
  }

  Context& context_;
};

}  // namespace

template <typename T>
std::unique_ptr<Blas<T>> make_blas(Context& context) {
  return std::make_unique<Cublas<T>>(context);
}

template std::unique_ptr<Blas<double>> make_blas(Context&);

}  // namespace gpublas::cuda
