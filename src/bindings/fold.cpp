// Reductions and running totals.
#include "dense/fold.h"

#include "bindings/arguments.h"
#include "bindings/handle.h"
#include "dense/cells.h"

namespace gpublas::bindings {
namespace {

using Rcpp::as;

SEXP fold_all(SEXP total, SEXP x, SEXP skips_missing) {
  return Rf_ScalarReal(dense::only_value(dense::fold(read_choice<kernels::Total>(total),
                                                     dense::flattened(device_object(x)), Trans::no,
                                                     as<bool>(skips_missing))));
}
GPUBLAS_ENTRY(fold_all);

// x counts as a matrix whose rows are its first `dims` dimensions.
SEXP fold_lines(SEXP total, SEXP x, SEXP dims, SEXP by_row, SEXP skips_missing) {
  Array array = device_object(x);
  Index rows = 1;
  Index cols = 1;
  for (int k = 0; k < array.rank; ++k) {
    (k < as<int>(dims) ? rows : cols) *= static_cast<Index>(REAL(shape_of(x))[k]);
  }
  if (rows != array.rows || cols != array.cols) array = dense::reshaped(array, 2, rows, cols);
  const Array totals =
      dense::fold(read_choice<kernels::Total>(total), array,
                  as<bool>(by_row) ? Trans::yes : Trans::no, as<bool>(skips_missing));
  return make_handle(array.type == DataType::float32 ? dense::clone(totals, array.type) : totals);
}
GPUBLAS_ENTRY(fold_lines);

SEXP scan(SEXP total, SEXP x, SEXP type) {
  return make_handle(dense::scan(read_choice<kernels::Total>(total), device_object(x),
                                 read_argument<DataType>(type, "type")));
}
GPUBLAS_ENTRY(scan);

// R has checked that `mask` is logical.
SEXP positions_of(SEXP mask, SEXP keeps_missing) {
  return make_handle(dense::positions_of(device_object(mask), as<bool>(keeps_missing)));
}
GPUBLAS_ENTRY(positions_of);

}  // namespace
}  // namespace gpublas::bindings
