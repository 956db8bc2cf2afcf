// The BLAS that a back end supplies. Callers have checked the shapes, and no dimension is zero.
#pragma once

#include "core/types.h"

namespace gpublas {

template <typename T>
class Blas {
 public:
  using VectorIn = VectorView<const T>;
  using VectorOut = VectorView<T>;
  using MatrixIn = MatrixView<const T>;
  using MatrixOut = MatrixView<T>;

  virtual ~Blas() = default;

  virtual void gemv(Trans trans, T alpha, MatrixIn a, VectorIn x, T beta, VectorOut y) = 0;
  virtual void gemm(Trans transa, Trans transb, T alpha, MatrixIn a, MatrixIn b, T beta,
                    MatrixOut c) = 0;
  virtual void trsm(Side side, Uplo uplo, Trans trans, Diag diag, T alpha, MatrixIn a,
                    MatrixOut b) = 0;
};

// BLAS addresses a vector by its lowest element, whatever the sign of the stride.
template <typename T>
T* lowest(VectorView<T> x) {
  return x.stride < 0 ? &x[x.size - 1] : x.data;
}

}  // namespace gpublas
