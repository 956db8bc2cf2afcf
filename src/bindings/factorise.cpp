// Transposes, factorisations and batches. R/factorise.R and R/batch.R have checked the shapes.
#include "dense/factorise.h"

#include "bindings/handle.h"
#include "bindings/routine.h"
#include "core/error.h"
#include "dense/batch.h"

namespace gpublas::bindings {
namespace {

using Rcpp::as;
using Rcpp::List;
using Rcpp::Named;

Rcpp::RObject held(const Array& x) { return make_handle(x); }

// Checks that two device objects are in one place, and returns the precision that they share.
DataType shared_precision(SEXP a, SEXP b) {
  Placement placement(Mixing::promote);
  placement.consider(a, "a");
  placement.consider(b, "b");
  return placement.precision();
}

SEXP transpose(SEXP x) { return make_handle(dense::transposed(device_object(x))); }
GPUBLAS_ENTRY(transpose);

SEXP upper_triangle(SEXP x) {
  const Array array = device_object(x);
  return make_handle(dense::triangle(array, Trans::no, Part::upper, array.type));
}
GPUBLAS_ENTRY(upper_triangle);

SEXP cholesky(SEXP x) { return make_handle(dense::cholesky(device_object(x)), labels_of(x)); }
GPUBLAS_ENTRY(cholesky);

SEXP cholesky_inverse(SEXP x) { return make_handle(dense::cholesky_inverse(device_object(x))); }
GPUBLAS_ENTRY(cholesky_inverse);

SEXP solve(SEXP a, SEXP b, SEXP tolerance, SEXP labels) {
  shared_precision(a, b);
  return make_handle(
      dense::solve(device_object(a, "a"), device_object(b, "b"), as<double>(tolerance)), labels);
}
GPUBLAS_ENTRY(solve);

SEXP determinant(SEXP x) {
  const dense::Determinant result = dense::determinant(device_object(x));
  return List::create(Named("modulus") = result.log_size, Named("sign") = result.sign);
}
GPUBLAS_ENTRY(determinant);

SEXP householder(SEXP x) {
  const dense::Reflectors q = dense::householder(device_object(x));
  return List::create(Named("qr") = held(q.vectors), Named("qraux") = held(q.scales));
}
GPUBLAS_ENTRY(householder);

// Users hold the parts of a factorisation, and may have changed them.
SEXP reflect(SEXP vectors, SEXP scales, SEXP count_argument, SEXP trans, SEXP y) {
  shared_precision(vectors, y);
  shared_precision(vectors, scales);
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

Index extent(SEXP shape, int k) { return static_cast<Index>(REAL(shape)[k]); }

SEXP batch_product(SEXP a, SEXP b, SEXP shape, SEXP labels) {
  return make_handle(
      dense::batch_product(device_object(a, "a"), device_object(b, "b"), extent(shape, 1),
                           extent(shape, 2), shared_precision(a, b)),
      shape, labels);
}
GPUBLAS_ENTRY(batch_product);

SEXP batch_cholesky(SEXP a) {
  const Array array = device_object(a, "a");
  return make_handle(dense::batch_cholesky(array, extent(shape_of(a), 2)), shape_of(a),
                     labels_of(a));
}
GPUBLAS_ENTRY(batch_cholesky);

SEXP batch_solve(SEXP a, SEXP b, SEXP tolerance, SEXP labels) {
  shared_precision(a, b);
  const Array left = device_object(a, "a");
  return make_handle(dense::batch_solve(left, device_object(b, "b"), extent(shape_of(a), 2),
                                        as<double>(tolerance)),
                     shape_of(b), labels);
}
GPUBLAS_ENTRY(batch_solve);

}  // namespace
}  // namespace gpublas::bindings
