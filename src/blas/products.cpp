#include "blas/products.h"

#include "kernels/catalogue.h"

namespace gpublas::blas {

template <typename T>
void Products<T>::gemv(Trans trans, T alpha, MatrixIn a, VectorView<const T> x, T beta,
                       VectorView<T> y) const {
  if (a.empty()) return backend.for_each(1, y.size, kernels::Rescale<T>{as_row(y), beta});
  backend.blas<T>().gemv(trans, alpha, a, x, beta, y);
}

template <typename T>
void Products<T>::gemm(Trans transa, Trans transb, T alpha, MatrixIn a, MatrixIn b, T beta,
                       MatrixView<T> c) const {
  if (a.empty() || b.empty()) return backend.for_each(c.rows, c.cols, kernels::Rescale<T>{c, beta});
  if (c.cols == 1) {
    return gemv(transa, alpha, a, transb == Trans::no ? b.col(0) : b.row(0), beta, c.col(0));
  }
  if (c.rows == 1) {
    return gemv(flipped(transb), alpha, b, transa == Trans::no ? a.row(0) : a.col(0), beta,
                c.row(0));
  }
  backend.blas<T>().gemm(transa, transb, alpha, a, b, beta, c);
}

template <typename T>
void Products<T>::gram(Trans trans, MatrixIn x, MatrixIn y, VectorView<const T> w, T beta,
                       MatrixView<T> c) const {
  const Matrix<T> weighted(backend, y.rows, y.cols);
  const Side side = trans == Trans::yes ? Side::left : Side::right;
  backend.for_each(y.rows, y.cols, kernels::ScaleByDiagonal<T>{side, y, w, weighted.view()});
  gemm(trans, flipped(trans), 1, x, weighted.view(), beta, c);
}

template <typename T>
Matrix<T> Products<T>::times(MatrixIn a, MatrixIn b) const {
  Matrix<T> c(backend, a.rows, b.cols);
  gemm(Trans::no, Trans::no, 1, a, b, 0, c.view());
  return c;
}

template struct Products<double>;

}  // namespace gpublas::blas
