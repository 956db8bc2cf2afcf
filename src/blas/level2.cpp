#include <cmath>

#include "blas/routines.h"
#include "core/error.h"

namespace gpublas::blas {

struct AnyStructured {
  Array array;
  Structured<void> shape;

  bool empty() const { return shape.rows == 0 || shape.cols == 0; }
  template <typename T>
  operator Structured<T>() const {
    return {array.view<T>().data, shape.rows,  shape.cols,  shape.ld,
            shape.packing,        shape.below, shape.above, shape.uplo};
  }
};

namespace {

constexpr const char* kToMatch = "to match `a`";

AnyStructured band(In a, Index rows, Index below, Index above, Uplo uplo) {
  const Array array = a.matrix().array;
  if (array.rows <= below + above) {
    fail(Fault::argument, "`a` must have at least ", below + above + 1,
         " rows to hold the band's diagonals, not ", array.rows, ".");
  }
  return {array, {nullptr, rows, array.cols, array.ld, Packing::band, below, above, uplo}};
}

AnyStructured half_band(In a, Uplo uplo, Index k) {
  return band(a, a.array.cols, uplo == Uplo::lower ? k : 0, uplo == Uplo::upper ? k : 0, uplo);
}

Index packed_order(In a) {
  const Index size = a.array.size();
  const auto n = static_cast<Index>(std::sqrt(2 * static_cast<double>(size)));
  if (n * (n + 1) / 2 != size) {
    fail(Fault::argument, "`a` is a packed triangle, so it must have n (n + 1) / 2 elements, not ",
         size, ".");
  }
  return n;
}

AnyStructured half(In a, Packing packing, Uplo uplo) {
  const Index n = packing == Packing::full ? a.order() : packed_order(a);
  const Array array = packing == Packing::full ? a.array : a.contiguous();
  const Index below = uplo == Uplo::lower ? n - 1 : 0;
  return {array, {nullptr, n, n, array.ld, packing, below, n - 1 - below, uplo}};
}

// y = alpha op(a) x + beta y, where product(on, x, beta, y) does all but the trivial cases.
template <typename Product>
void multiply(In source, const AnyStructured& a, Trans trans, Increment incx, Target& y,
              Increment incy, double alpha, double beta, Product product) {
  const bool plain = trans == Trans::no;
  const AnyVector in = source.vector(incx, plain ? a.shape.cols : a.shape.rows, kToMatch);
  const AnyVector out = y.vector(incy, plain ? a.shape.rows : a.shape.cols, kToMatch);
  in_precision_of(source, [&](auto on) {
    if (a.empty() || alpha == 0) return on.rescale(y.factor(beta), out);
    product(on, in, y.factor(beta), out);
  });
}

void multiply_symmetric(const AnyStructured& a, In x, Target& y, double alpha, double beta,
                        Increment incx, Increment incy) {
  multiply(x, a, Trans::no, incx, y, incy, alpha, beta,
           [&](auto on, auto& in, double kept, auto& out) { on->symv(alpha, a, in, kept, out); });
}

void apply_triangle(Action action, const AnyStructured& a, Out x, Trans trans, Diag diag,
                    Increment incx) {
  const AnyVector values = x.vector(incx, a.shape.rows, kToMatch);
  if (a.empty()) return;
  in_precision_of(x, [&](auto on) {
    if (action == Action::solve) return on->trsv(trans, diag, a, values);
    on->trmv(trans, diag, a, values);
  });
}

}  // namespace

void gemv(In a, In x, Target& y, double alpha, double beta, Trans trans, Increment incx,
          Increment incy) {
  const AnyMatrix matrix = a.matrix();
  const AnyVector in = x.vector(incx, matrix.cols(trans), kToMatch);
  const AnyVector out = y.vector(incy, matrix.rows(trans), kToMatch);
  in_precision_of(a, [&](auto on) { on.gemv(trans, alpha, matrix, in, y.factor(beta), out); });
}

void gbmv(In a, In x, Target& y, double alpha, double beta, Trans trans, Index m, Index kl,
          Index ku, Increment incx, Increment incy) {
  const AnyStructured matrix = band(a, m, kl, ku, Uplo::upper);
  multiply(x, matrix, trans, incx, y, incy, alpha, beta,
           [&](auto on, auto& in, double kept, auto& out) {
             on->gemv(trans, alpha, matrix, in, kept, out);
           });
}

template <Packing kPacking>
void symv(In a, In x, Target& y, double alpha, double beta, Uplo uplo, Increment incx,
          Increment incy) {
  multiply_symmetric(half(a, kPacking, uplo), x, y, alpha, beta, incx, incy);
}

void sbmv(In a, In x, Target& y, double alpha, double beta, Uplo uplo, Index k, Increment incx,
          Increment incy) {
  multiply_symmetric(half_band(a, uplo, k), x, y, alpha, beta, incx, incy);
}

template <Action kAction, Packing kPacking>
void triangular(In a, Out x, Trans trans, Uplo uplo, Diag diag, Increment incx) {
  apply_triangle(kAction, half(a, kPacking, uplo), x, trans, diag, incx);
}

template <Action kAction>
void triangular_band(In a, Out x, Trans trans, Uplo uplo, Diag diag, Index k, Increment incx) {
  apply_triangle(kAction, half_band(a, uplo, k), x, trans, diag, incx);
}

void ger(In x, In y, Out a, double alpha, Increment incx, Increment incy) {
  const AnyMatrix matrix = a.matrix();
  const AnyVector u = x.vector(incx, matrix.rows(), kToMatch);
  const AnyVector v = y.vector(incy, matrix.cols(), kToMatch);
  if (a.array.size() == 0 || alpha == 0) return;
  in_precision_of(a, [&](auto on) { on->ger(alpha, u, v, matrix); });
}

template <Packing kPacking>
void syr(In x, Out a, double alpha, Uplo uplo, Increment incx) {
  const AnyStructured matrix = half(a, kPacking, uplo);
  const AnyVector u = x.vector(incx, matrix.shape.rows, kToMatch);
  if (matrix.empty() || alpha == 0) return;
  in_precision_of(a, [&](auto on) { on->syr(alpha, u, matrix); });
}

template <Packing kPacking>
void syr2(In x, In y, Out a, double alpha, Uplo uplo, Increment incx, Increment incy) {
  const AnyStructured matrix = half(a, kPacking, uplo);
  const AnyVector u = x.vector(incx, matrix.shape.rows, kToMatch);
  const AnyVector v = y.vector(incy, matrix.shape.rows, kToMatch);
  if (matrix.empty() || alpha == 0) return;
  in_precision_of(a, [&](auto on) { on->syr2(alpha, u, v, matrix); });
}

#define INSTANTIATE(...) template decltype(__VA_ARGS__) __VA_ARGS__

INSTANTIATE(symv<Packing::full>);
INSTANTIATE(symv<Packing::packed>);
INSTANTIATE(triangular<Action::multiply, Packing::full>);
INSTANTIATE(triangular<Action::multiply, Packing::packed>);
INSTANTIATE(triangular<Action::solve, Packing::full>);
INSTANTIATE(triangular<Action::solve, Packing::packed>);
INSTANTIATE(triangular_band<Action::multiply>);
INSTANTIATE(triangular_band<Action::solve>);
INSTANTIATE(syr<Packing::full>);
INSTANTIATE(syr<Packing::packed>);
INSTANTIATE(syr2<Packing::full>);
INSTANTIATE(syr2<Packing::packed>);

}  // namespace gpublas::blas
