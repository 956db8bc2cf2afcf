#include "blas/routines.h"
#include "core/error.h"

namespace gpublas::blas {

void gemm(const Input& a, const Input& b, Target& c, double alpha, double beta, Trans transa,
          Trans transb) {
  const AnyMatrix left = a.matrix();
  const AnyMatrix right = b.matrix();
  if (left.cols(transa) != right.rows(transb)) {
    fail(Fault::argument, "Non-conformable arguments: ", a.describe(transa), " and ",
         b.describe(transb), ".");
  }
  const AnyMatrix out = c.matrix(left.rows(transa), right.cols(transb), "to hold the product");
  in_precision_of(
      a, [&](auto on) { on.gemm(transa, transb, alpha, left, right, c.factor(beta), out); });
}

}  // namespace gpublas::blas
