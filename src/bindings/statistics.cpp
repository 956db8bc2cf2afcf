// Norms, scaling, covariances and correlations.
#include "dense/statistics.h"

#include "bindings/host_data.h"
#include "bindings/object.h"
#include "core/error.h"
#include "dense/cells.h"

namespace gpublas::bindings {
namespace {

// NULL for the spectral norm.
SEXP norm(SEXP given, SEXP type) {
  using dense::Norm;
  const Array x = device_object(given);
  if (x.rank != 2) fail(Fault::argument, "`x` must be a matrix.");
  constexpr std::array kKinds{Norm::columns,   Norm::columns,   Norm::rows,
                              Norm::frobenius, Norm::frobenius, Norm::largest};
  const Index kind = read_initial(type, "type", "O1IFEM2");
  if (kind == length(kKinds)) return x.size() == 0 ? Rf_ScalarReal(0) : R_NilValue;
  return Rf_ScalarReal(dense::norm(kKinds[kind], x));
}
GPUBLAS_ENTRY(norm);

// Each of `center` and `scale` is TRUE, FALSE, or a value for each column.
SEXP standardise(SEXP given, SEXP center, SEXP scale) {
  const Object x(given);
  const Array matrix = blas::Input(x.array, "x").matrix().array;
  const auto read = [&](SEXP values, const char* name, double neutral) -> std::optional<Array> {
    if (TYPEOF(values) == LGLSXP && read_argument<bool>(values, name)) return {};
    Rcpp::RObject each(values);
    if (TYPEOF(values) == LGLSXP) each = Rcpp::NumericVector(matrix.cols, neutral);
    Array found = dense::flattened(beside(each, matrix, name).array);
    if (found.rows == matrix.cols) return found;
    fail(Fault::argument, "`", name, "` must have a value for each of the ", matrix.cols,
         " columns of `x`.");
  };
  const std::optional<Array> centres = read(center, "center", 0);
  const dense::Standardised parts = dense::standardise(matrix, centres, read(scale, "scale", 1));
  Rcpp::RObject result = Outline().add(x, 0).add(matrix.cols, x.margin(1)).holding(parts.values);
  const auto record = [&](const char* attribute, SEXP values, const Array& used) {
    if (TYPEOF(values) == LGLSXP && Rf_asLogical(values) == FALSE) return;
    const bool on_device = TYPEOF(values) == LGLSXP || is_handle(values);
    Rcpp::RObject kept = on_device ? download(used) : values;
    if (on_device) {
      kept.attr("names") = is_handle(values) ? Object(values).names() : x.margin(1).names;
    }
    result.attr(attribute) = kept;
  };
  record("scaled:center", center, parts.centres);
  record("scaled:scale", scale, parts.spreads);
  return result;
}
GPUBLAS_ENTRY(standardise);

// `operands` are one or two matrices or vectors with the same number of rows.
SEXP association(SEXP operands, SEXP correlate) {
  const std::vector<Object> objects = together(operands);
  const Array& x = objects.front().array;
  const Array& y = objects.back().array;
  const dense::Association found =
      dense::association(x, objects.size() > 1 ? std::optional(y) : std::nullopt,
                         Rf_asLogical(correlate) == TRUE, real_type(wider(x.type, y.type)));
  if (found.has_constant) warn("The standard deviation is zero.");
  if (x.rank == 1 && y.rank == 1) return download(found.values);
  return Outline()
      .add(x.cols, {objects.front().margin(1).names})
      .add(y.cols, {objects.back().margin(1).names})
      .holding(found.values);
}
GPUBLAS_ENTRY(association);

}  // namespace
}  // namespace gpublas::bindings
