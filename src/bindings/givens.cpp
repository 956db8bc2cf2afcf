// The two BLAS routines that take only scalars, which R's own BLAS serves for every back end. R has
// checked that the arguments are finite doubles.
#include "bindings/entry.h"

#include <R_ext/BLAS.h>

namespace gpublas::bindings {
namespace {

// From c(a, b) to c(r, z, c, s).
SEXP rotg(SEXP arguments) {
  Rcpp::NumericVector v = {REAL(arguments)[0], REAL(arguments)[1], 0, 0};
  F77_CALL(drotg)(&v[0], &v[1], &v[2], &v[3]);
  return v;
}
GPUBLAS_ENTRY(rotg);

// From c(d1, d2, x1, y1) to those, updated, and the five values of `param`.
SEXP rotmg(SEXP arguments) {
  Rcpp::NumericVector v(9);
  std::copy_n(REAL(arguments), 4, v.begin());
  F77_CALL(drotmg)(&v[0], &v[1], &v[2], &v[3], &v[4]);
  return v;
}
GPUBLAS_ENTRY(rotmg);

}  // namespace
}  // namespace gpublas::bindings
