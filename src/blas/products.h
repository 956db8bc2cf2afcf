// Matrix products on views, for any shapes that conform, empty ones included. Each takes the
// primitive that is fastest for its shape.
#pragma once

#include "core/buffer.h"

namespace gpublas::blas {

template <typename T>
struct Products {
  using MatrixIn = MatrixView<const T>;
  Backend& backend;

  // The back end's own routines.
  Blas<T>* operator->() const { return &backend.blas<T>(); }

  static T round(double scalar) { return static_cast<T>(scalar); }

  // x = beta x, without reading x if beta is zero: all that is left of a product with no terms.
  void rescale(T beta, MatrixView<T> x, Part part = Part::whole) const;
  void rescale(T beta, VectorView<T> x) const { rescale(beta, as_row(x)); }
  void mirror(MatrixView<T> x, Uplo stored) const;

  // y = alpha op(a) x + beta y
  void gemv(Trans trans, T alpha, MatrixIn a, VectorView<const T> x, T beta, VectorView<T> y) const;

  // c = alpha op(a) op(b) + beta c
  void gemm(Trans transa, Trans transb, T alpha, MatrixIn a, MatrixIn b, T beta,
            MatrixView<T> c) const;

  void gram(const Gram<T>& job) const;

  Matrix<T> times(MatrixIn a, MatrixIn b) const;
};

}  // namespace gpublas::blas
