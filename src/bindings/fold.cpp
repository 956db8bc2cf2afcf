// Reductions and running totals.
#include "dense/fold.h"

#include <climits>

#include "bindings/host_data.h"
#include "bindings/object.h"
#include "core/error.h"
#include "dense/cells.h"
#include "dense/statistics.h"

namespace gpublas::bindings {
namespace {

using kernels::Total;

// In the order of the enum.
Total read_total(SEXP name) {
  return static_cast<Total>(read_word(name, "total", {"sum", "prod", "min", "max", "count"}));
}

// An integer where the elements are whole and the total fits.
SEXP fold_all(SEXP name, SEXP given, SEXP skips_missing) {
  const Total total = read_total(name);
  const Array x = device_object(given);
  const double value = dense::total_of(total, x, read_argument<bool>(skips_missing, "na.rm"));
  if (is_real(x.type) || total == Total::product || std::fabs(value) > INT_MAX) {
    return Rf_ScalarReal(value);
  }
  return Rf_ScalarInteger(kernels::convert<int>(value));
}
GPUBLAS_ENTRY(fold_all);

// x counts as a matrix whose rows are its first `dims` dimensions.
SEXP fold_lines(SEXP given, SEXP by_row_argument, SEXP mean, SEXP skips_missing, SEXP dims) {
  const Object x(given);
  const int rank = x.array.rank;
  if (rank < 2) fail(Fault::argument, "`x` must be an array of at least two dimensions.");
  const Index leading = read_count(dims, "dims", 1, rank - 1);
  const bool by_row = Rf_asLogical(by_row_argument) == TRUE;
  Index rows = 1;
  Index cols = 1;
  Outline outline;
  for (int k = 0; k < rank; ++k) {
    (k < leading ? rows : cols) *= x.extent(k);
    if ((k < leading) == by_row) outline.add(x, k);
  }
  const Array lines = leading == 1 ? x.array : dense::reshaped(x.array, 2, rows, cols);
  const Trans trans = by_row ? Trans::yes : Trans::no;
  const bool skips = read_argument<bool>(skips_missing, "na.rm");
  const Array totals = Rf_asLogical(mean) == TRUE ? dense::means(lines, trans, skips)
                                                  : dense::fold(Total::sum, lines, trans, skips);
  return outline.holding(dense::with_type(totals, real_type(x.array.type)));
}
GPUBLAS_ENTRY(fold_lines);

SEXP scan(SEXP name, SEXP given) {
  const Object x(given);
  const Total total = read_total(name);
  const bool whole = !is_real(x.array.type) && total != Total::product;
  const DataType type = whole ? DataType::integer : real_type(x.array.type);
  return Outline().add(x.array.size(), {x.names()}).holding(dense::scan(total, x.array, type));
}
GPUBLAS_ENTRY(scan);

// R has checked that `mask` is logical.
SEXP true_positions(SEXP mask) {
  return make_handle(dense::positions_of(device_object(mask), false));
}
GPUBLAS_ENTRY(true_positions);

// any() where `decisive` is TRUE, and otherwise all().
SEXP verdict(SEXP decisive, SEXP mask, SEXP skips_missing) {
  const bool wanted = Rcpp::as<bool>(decisive);
  const bool skips = read_argument<bool>(skips_missing, "na.rm");
  const std::optional<bool> found = dense::has_truth(device_object(mask), wanted);
  if (!found && !skips) return Rf_ScalarLogical(NA_LOGICAL);
  return Rcpp::wrap(found.value_or(false) == wanted);
}
GPUBLAS_ENTRY(verdict);

}  // namespace
}  // namespace gpublas::bindings
