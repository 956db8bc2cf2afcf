// Matrix products on views, for any shapes that conform, empty ones included.
#pragma once

#include "core/buffer.h"

namespace gpublas::blas {

template <typename T>
struct Products {
  using MatrixIn = MatrixView<const T>;
  Backend& backend;

  // y = alpha op(a) x + beta y
  void gemv(Trans trans, T alpha, MatrixIn a, VectorView<const T> x, T beta, VectorView<T> y) const;

  // c = alpha op(a) op(b) + beta c
  void gemm(Trans transa, Trans transb, T alpha, MatrixIn a, MatrixIn b, T beta,
            MatrixView<T> c) const;

  // c = op(x) diag(w) op(y)' + beta c
  void gram(Trans trans, MatrixIn x, MatrixIn y, VectorView<const T> w, T beta,
            MatrixView<T> c) const;

  Matrix<T> times(MatrixIn a, MatrixIn b) const;
};

}  // namespace gpublas::blas
