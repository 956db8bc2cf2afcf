#include <gpublas/api.h>

#include <cmath>

extern "C" SEXP normalise_rows(SEXP matrix, SEXP result) {
  const auto a = gpublas::view<gpublas::CsrView<double>>(matrix);
  const auto norms = gpublas::view<gpublas::VectorView<double>>(result);
  // A package with CUDA code would pass the two views to a kernel on this stream.
  if (gpublas::stream(matrix) != nullptr || gpublas::stream(result) != nullptr) {
    Rf_error("This example has no code for a GPU.");
  }
  for (gpublas::Index i = 0; i < a.rows; ++i) {
    double squares = 0;
    for (const gpublas::Index k : a.row(i)) squares += a.values[k] * a.values[k];
    norms[i] = std::sqrt(squares);
    for (const gpublas::Index k : a.row(i)) a.values[k] /= norms[i];
  }
  return result;
}
