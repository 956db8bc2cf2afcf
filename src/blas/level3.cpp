#include <optional>

#include "blas/routines.h"
#include "core/error.h"

namespace gpublas::blas {
namespace {

constexpr const char* kForResult = "to hold the result";

void check_conformity(bool conform, In a, Trans transa, In b, Trans transb) {
  if (!conform) {
    fail(Fault::argument, "Non-conformable arguments: ", a.describe(transa), " and ",
         b.describe(transb), ".");
  }
}

// b, which the square a multiplies from one side.
AnyMatrix beside_square(In a, In b, Side side) {
  const Index order = a.order();
  AnyMatrix matrix = b.matrix();
  check_conformity(order == (side == Side::left ? matrix.rows() : matrix.cols()), a, Trans::no, b,
                   Trans::no);
  return matrix;
}

}  // namespace

void gemm(In a, In b, Target& c, double alpha, double beta, Trans transa, Trans transb) {
  const AnyMatrix left = a.matrix();
  const AnyMatrix right = b.matrix();
  check_conformity(left.cols(transa) == right.rows(transb), a, transa, b, transb);
  const AnyMatrix out = c.matrix(left.rows(transa), right.cols(transb), kForResult);
  in_precision_of(
      a, [&](auto on) { on.gemm(transa, transb, alpha, left, right, c.factor(beta), out); });
}

void symm(In a, In b, Target& c, double alpha, double beta, Uplo uplo, Side side) {
  const AnyMatrix other = beside_square(a, b, side);
  const AnyMatrix out = c.matrix(other.rows(), other.cols(), kForResult);
  in_precision_of(a, [&](auto on) {
    if (b.array.size() == 0 || alpha == 0) return on.rescale(c.factor(beta), out);
    on->symm(side, uplo, alpha, a.matrix(), other, c.factor(beta), out);
  });
}

void syrk(In a, Target& c, double alpha, double beta, Trans trans, Uplo uplo) {
  const AnyMatrix x = a.matrix();
  const AnyMatrix out = c.matrix(x.rows(trans), x.rows(trans), kForResult);
  const Part part = c.allocated() ? Part::whole : part_of(uplo);
  in_precision_of(a, [&](auto on) {
    on.gram({trans, on.round(alpha), x, x, {}, on.round(c.factor(beta)), out, part});
  });
}

void syr2k(In a, In b, Target& c, double alpha, double beta, Trans trans, Uplo uplo) {
  const AnyMatrix x = a.matrix();
  const AnyMatrix y = b.matrix(x.rows(), x.cols(), "to match `a`");
  const AnyMatrix out = c.matrix(x.rows(trans), x.rows(trans), kForResult);
  in_precision_of(a, [&](auto on) {
    if (a.array.size() == 0 || alpha == 0) {
      on.rescale(c.factor(beta), out, part_of(uplo));
    } else {
      on->syr2k(uplo, trans, alpha, x, y, c.factor(beta), out);
    }
    if (c.allocated()) on.mirror(out, uplo);
  });
}

template <Action kAction>
void triangular_matrix(In a, Out b, double alpha, Trans transa, Uplo uplo, Side side, Diag diag) {
  const AnyMatrix out = beside_square(a, b, side);
  in_precision_of(a, [&](auto on) {
    if (b.array.size() == 0 || alpha == 0) return on.rescale(0, out);
    if (kAction == Action::solve) return on->trsm(side, uplo, transa, diag, alpha, a.matrix(), out);
    on->trmm(side, uplo, transa, diag, alpha, a.matrix(), out);
  });
}

template void triangular_matrix<Action::multiply>(In, Out, double, Trans, Uplo, Side, Diag);
template void triangular_matrix<Action::solve>(In, Out, double, Trans, Uplo, Side, Diag);

void geam(In a, In b, Target& c, double alpha, double beta, Trans transa, Trans transb) {
  const AnyMatrix left = a.matrix();
  const AnyMatrix right = b.matrix();
  check_conformity(
      left.rows(transa) == right.rows(transb) && left.cols(transa) == right.cols(transb), a, transa,
      b, transb);
  const AnyMatrix out = c.matrix(left.rows(transa), left.cols(transa), kForResult);
  if (a.array.size() == 0) return;
  in_precision_of(a, [&](auto on) { on->geam(transa, transb, alpha, left, beta, right, out); });
}

void dgmm(In a, In x, Target& c, Side side, Increment incx) {
  const AnyMatrix matrix = a.matrix();
  const AnyVector diagonal =
      x.vector(incx, side == Side::left ? matrix.rows() : matrix.cols(), "to match `a`");
  const AnyMatrix out = c.matrix(matrix.rows(), matrix.cols(), kForResult);
  if (a.array.size() == 0) return;
  in_precision_of(a, [&](auto on) { on->dgmm(side, matrix, diagonal, out); });
}

void gram(In x, const Optional& y, const Optional& w, Target& result) {
  const AnyMatrix left = x.matrix();
  const AnyMatrix right = y.given() ? y.matrix() : left;
  check_conformity(left.rows() == right.rows(), x, Trans::yes, y, Trans::no);
  std::optional<AnyVector> weights;
  if (w.given()) weights = w.vector({}, left.rows(), "to match the rows of `x`");
  const AnyMatrix out = result.matrix(left.cols(), right.cols(), kForResult);
  in_precision_of(x, [&](auto on) {
    if (!weights) return on.gemm(Trans::yes, Trans::no, 1, left, right, 0, out);
    on.gram({Trans::yes, 1, left, right, *weights, 0, out, Part::whole});
  });
}

}  // namespace gpublas::blas
