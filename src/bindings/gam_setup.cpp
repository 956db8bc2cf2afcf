// What the set-up of a GAM in R needs from the core.
#include "backend/select.h"
#include "bindings/gam_model.h"
#include "bindings/host_data.h"
#include "dense/copy.h"
#include "gam/basis_totals.h"
#include "gam/column_summary.h"
#include "gam/spline.h"
#include "kernels/catalogue.h"

namespace gpublas::bindings {
namespace {

using Rcpp::as;
using Rcpp::Named;

// With a column for each point.
SEXP thin_plate_values(SEXP spline, SEXP covariates, SEXP on_cpu) {
  const Index count = Rf_xlength(VECTOR_ELT(covariates, 0));
  return download_matrix(gam::evaluate(read_backend(on_cpu), read_thin_plate(spline),
                                       read_points(covariates, count), count));
}
GPUBLAS_ENTRY(thin_plate_values);

SEXP thin_plate_modes(SEXP spline, SEXP count, SEXP on_cpu) {
  const gam::Eigenpairs modes =
      gam::leading_modes(read_backend(on_cpu), read_thin_plate(spline), as<int>(count));
  return Rcpp::List::create(Named("values") = modes.values,
                            Named("vectors") = write_host_matrix(modes.vectors));
}
GPUBLAS_ENTRY(thin_plate_modes);

SEXP basis_totals(SEXP design_list, SEXP on_cpu) {
  const gam::BasisTotals totals = gam::basis_totals(read_backend(on_cpu), read_design(design_list));
  return Rcpp::List::create(Named("sums") = totals.sums, Named("squares") = totals.squares,
                            Named("norm") = totals.norm);
}
GPUBLAS_ENTRY(basis_totals);

SEXP spline_points(SEXP breaks) {
  return Rcpp::wrap(gam::CubicSplines(as<Doubles>(breaks)).collocation_points());
}
GPUBLAS_ENTRY(spline_points);

SEXP spline_interpolate(SEXP breaks, SEXP values) {
  HostMatrix coefficients = read_host_matrix(values);
  gam::CubicSplines(as<Doubles>(breaks)).interpolate(coefficients);
  return write_host_matrix(coefficients);
}
GPUBLAS_ENTRY(spline_interpolate);

SEXP distinct_in_order(SEXP x) {
  return Rcpp::wrap(gam::distinct_in_order({REAL_RO(x), XLENGTH(x), 1}));
}
GPUBLAS_ENTRY(distinct_in_order);

// Calls summarise(view) on a double, integer or logical vector.
template <typename Summarise>
auto with_column(SEXP x, Summarise summarise) {
  const Index size = XLENGTH(x);
  if (TYPEOF(x) == INTSXP || TYPEOF(x) == LGLSXP) {
    return summarise(VectorView<const int>{static_cast<const int*>(DATAPTR_RO(x)), size, 1});
  }
  return summarise(VectorView<const double>{doubles(x, size), size, 1});
}

// The first positions of the least and the greatest value, from 1, and the number missing.
SEXP column_extremes(SEXP x) {
  const gam::Extremes found =
      with_column(x, [](auto column) { return gam::find_extremes(column); });
  return Rcpp::NumericVector::create(Named("min") = static_cast<double>(found.first_min + 1),
                                     Named("max") = static_cast<double>(found.first_max + 1),
                                     Named("missing") = static_cast<double>(found.missing));
}
GPUBLAS_ENTRY(column_extremes);

// Of at least two doubles.
SEXP column_moments(SEXP x) {
  const auto [mean, variance] = gam::mean_and_variance({doubles(x, XLENGTH(x)), XLENGTH(x), 1});
  return Rcpp::NumericVector::create(Named("mean") = mean, Named("variance") = variance);
}
GPUBLAS_ENTRY(column_moments);

// As rep(), but on all threads and in huge pages: most of the time goes to page faults.
SEXP constant_column(SEXP value, SEXP count) {
  Rcpp::NumericVector column = fresh_doubles(static_cast<Index>(as<double>(count)));
  dense::set_all(cpu_backend(), {column.begin(), column.size(), 1, column.size()},
                 as<double>(value));
  return column;
}
GPUBLAS_ENTRY(constant_column);

SEXP order_statistic(SEXP x, SEXP rank, SEXP present) {
  return Rf_ScalarReal(with_column(x, [&](auto column) {
    return gam::order_statistic(column, static_cast<Index>(as<double>(rank)) - 1,
                                static_cast<Index>(as<double>(present)));
  }));
}
GPUBLAS_ENTRY(order_statistic);

}  // namespace
}  // namespace gpublas::bindings
