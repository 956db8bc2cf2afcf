#include "blas/routines.h"

namespace gpublas::blas {

void gemv(const Input& a, const Input& x, Target& y, double alpha, double beta, Trans trans,
          Increment incx, Increment incy) {
  const AnyMatrix matrix = a.matrix();
  const AnyVector in = x.vector(incx, matrix.cols(trans), "to match `a`");
  const AnyVector out = y.vector(incy, matrix.rows(trans), "to match `a`");
  in_precision_of(a, [&](auto on) { on.gemv(trans, alpha, matrix, in, y.factor(beta), out); });
}

}  // namespace gpublas::blas
