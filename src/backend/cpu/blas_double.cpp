// Double precision, on the BLAS that R itself uses.
#include "backend/cpu/fortran.h"

#include <R_ext/BLAS.h>

#include "backend/cpu/backend.h"

namespace gpublas::cpu {
namespace {

class DoubleBlas final : public Blas<double> {
 public:
  void gemv(Trans trans, double alpha, MatrixIn a, VectorIn x, double beta, VectorOut y) override {
    fortran(F77_NAME(dgemv), trans, a.rows, a.cols, alpha, a.data, a.ld, lowest(x), x.stride, beta,
            lowest(y), y.stride);
  }

  void gemm(Trans transa, Trans transb, double alpha, MatrixIn a, MatrixIn b, double beta,
            MatrixOut c) override {
    fortran(F77_NAME(dgemm), transa, transb, c.rows, c.cols, cols_of(a, transa), alpha, a.data,
            a.ld, b.data, b.ld, beta, c.data, c.ld);
  }

  void trsm(Side side, Uplo uplo, Trans trans, Diag diag, double alpha, MatrixIn a,
            MatrixOut b) override {
    fortran(F77_NAME(dtrsm), side, uplo, trans, diag, b.rows, b.cols, alpha, a.data, a.ld, b.data,
            b.ld);
  }
};

}  // namespace

Blas<double>& blas_double() {
  static DoubleBlas instance;
  return instance;
}

}  // namespace gpublas::cpu
