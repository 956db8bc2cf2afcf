// Factorisations. R/factorise.R has checked that matrices are square where they must be.
#include "dense/factorise.h"

#include "bindings/object.h"
#include "core/error.h"
#include "dense/reshape.h"

namespace gpublas::bindings {
namespace {

using Rcpp::as;
using Rcpp::List;
using Rcpp::Named;

Rcpp::RObject held(const Array& x) { return make_handle(x); }

Array as_matrix(const Array& x, const char* name) { return blas::Input(x, name).matrix().array; }

Array leading_square(const Array& x, const char* name, SEXP size, const char* size_name) {
  const Index order = read_count(size, size_name, 1, std::min(as_matrix(x, name).rows, x.cols));
  return x.block(0, 0, order, order);
}

SEXP upper_triangle(SEXP x) {
  const Array array = device_object(x);
  return make_handle(dense::triangle(array, Trans::no, Part::upper, array.type));
}
GPUBLAS_ENTRY(upper_triangle);

SEXP cholesky(SEXP given) {
  const Object x(given);
  return Outline().add(x, 0).add(x.array.cols, x.margin(1)).holding(dense::cholesky(x.array));
}
GPUBLAS_ENTRY(cholesky);

SEXP cholesky_inverse(SEXP x, SEXP size) {
  return make_handle(dense::cholesky_inverse(leading_square(device_object(x), "x", size, "size")));
}
GPUBLAS_ENTRY(cholesky_inverse);

SEXP triangular_solve(SEXP r, SEXP x, SEXP k, SEXP upper, SEXP transpose) {
  const std::vector<Object> both = together({{r, "r"}, {x, "x"}});
  const Array a = leading_square(both[0].array, "r", k, "k");
  const Array b = as_matrix(both[1].array, "x");
  if (b.rows < a.rows) fail(Fault::argument, "`x` must have at least ", a.rows, " rows.");
  Array solution = dense::triangular_solve(
      a, read_argument<bool>(upper, "upper.tri") ? Uplo::upper : Uplo::lower,
      read_argument<bool>(transpose, "transpose") ? Trans::yes : Trans::no,
      b.block(0, 0, a.rows, b.cols), real_type(wider(a.type, b.type)));
  solution.rank = b.rank;
  return make_handle(solution);
}
GPUBLAS_ENTRY(triangular_solve);

// The inverse, if `right` is NULL.
SEXP solve(SEXP left, SEXP right, SEXP tolerance) {
  const Object a(left, "a");
  const Index order = a.array.rows;
  Outline outline;
  outline.add(order, {a.margin(1).names});
  if (right == R_NilValue) {
    return outline.add(order, {a.array.rank == 2 ? a.margin(0).names : Rcpp::RObject()})
        .holding(dense::solve(a.array, dense::identity(a.array.backend(), order),
                              as<double>(tolerance), real_type(a.array.type)));
  }
  const Object b = beside(right, a.array, "b");
  if (as_matrix(b.array, "b").rows != order) {
    fail(Fault::argument, "`b` must have the ", order, " rows of `a`, not ", b.array.rows, ".");
  }
  if (b.array.rank == 2) outline.add(b.array.cols, {b.margin(1).names});
  return outline.holding(dense::solve(a.array, b.array, as<double>(tolerance),
                                      real_type(wider(a.array.type, b.array.type))));
}
GPUBLAS_ENTRY(solve);

SEXP determinant(SEXP x) {
  const dense::Determinant result = dense::determinant(device_object(x));
  return List::create(Named("modulus") = result.log_size, Named("sign") = result.sign);
}
GPUBLAS_ENTRY(determinant);

SEXP householder(SEXP given, SEXP tolerance) {
  const Object x(given);
  const auto [q, doubtful] = dense::householder(as_matrix(x.array, "x"), as<double>(tolerance));
  const Rcpp::RObject vectors =
      Outline().add(x, 0).add(x.array.cols, x.margin(1)).holding(q.vectors);
  return List::create(Named("qr") = vectors, Named("qraux") = held(q.scales),
                      Named("doubtful") = doubtful);
}
GPUBLAS_ENTRY(householder);

// Users hold the parts of a factorisation, and may have changed them.
SEXP reflect(SEXP vectors, SEXP scales, SEXP count_argument, SEXP trans, SEXP y) {
  together({{vectors, "qr"}, {scales, "qr"}, {y, "y"}});
  const dense::Reflectors q{device_object(vectors, "qr"), device_object(scales, "qr")};
  const auto count = read_argument<Index>(count_argument, "qr$rank");
  const Array operand = device_object(y, "y");
  if (q.vectors.type != DataType::float64 || q.scales.type != DataType::float64 ||
      count > std::min({q.vectors.rows, q.vectors.cols, q.scales.rows})) {
    fail(Fault::argument, "`qr` is not as `qr()` returned it.");
  }
  if (operand.rows != q.vectors.rows) {
    fail(Fault::argument, "`y` must have the ", q.vectors.rows, " rows of `qr`, not ", operand.rows,
         ".");
  }
  return make_handle(dense::reflect(q, count, read_argument<Trans>(trans, "trans"), operand),
                     shape_of(y), labels_of(y));
}
GPUBLAS_ENTRY(reflect);

List write_spectrum(const dense::Spectrum& spectrum) {
  return List::create(Named("values") = held(spectrum.values), Named("left") = held(spectrum.left),
                      Named("right") = held(spectrum.right));
}

SEXP symmetric_eigen(SEXP x, SEXP vectors) {
  return write_spectrum(dense::symmetric_eigen(device_object(x), as<bool>(vectors)));
}
GPUBLAS_ENTRY(symmetric_eigen);

SEXP svd(SEXP x, SEXP vectors) {
  return write_spectrum(dense::svd(device_object(x), read_choice<dense::Vectors>(vectors)));
}
GPUBLAS_ENTRY(svd);

}  // namespace
}  // namespace gpublas::bindings
