#include "bindings/gam_rows.h"

#include "bindings/gam_family.h"
#include "bindings/host_data.h"

namespace gpublas::bindings {
namespace {

gam::ResponseSpec read_response(const Rcpp::List& response, Index rows) {
  const auto column = [&](const char* name) { return doubles(field(response, name), rows); };
  return {column("y"),
          column("weights"),
          column("offset"),
          {response["rho"], flags(field(response, "starts"), rows)}};
}

}  // namespace

OpenRows::OpenRows(const Rcpp::List& given, Index squares)
    : problem(given),
      backend(read_backend(problem["on_cpu"])),
      job(backend.memory()),
      design(read_design(problem["design"])),
      family(read_family(problem["family"], backend)),
      rows(backend, design, read_response(problem["response"], design.rows), *family, squares) {}

Rcpp::List OpenRows::describe(const Doubles& coefficients, double scale) {
  using Rcpp::Named;
  Rcpp::NumericVector eta = fresh_doubles(design.rows);
  Rcpp::NumericVector means = fresh_doubles(design.rows);
  Rcpp::NumericVector residuals = fresh_doubles(design.rows);
  Rcpp::NumericVector weights = fresh_doubles(design.rows);
  const auto [deviance, likelihood] = rows.describe(
      coefficients, scale, {eta.begin(), means.begin(), residuals.begin(), weights.begin()});
  return Rcpp::List::create(Named("eta") = eta, Named("means") = means,
                            Named("residuals") = residuals, Named("weights") = weights,
                            Named("deviance") = deviance - likelihood.saturated_deviance,
                            Named("saturated") = likelihood.saturated_deviance,
                            Named("log_likelihood") = likelihood.log_likelihood,
                            Named("backend") = backend.is_host() ? "cpu" : "cuda");
}

Rcpp::List OpenRows::influence(const Doubles& coefficients, MatrixView<const double> covariance) {
  using Rcpp::Named;
  Rcpp::NumericVector residuals = fresh_doubles(design.rows);
  Rcpp::NumericVector variances = fresh_doubles(design.rows);
  const Doubles sums =
      rows.influence(coefficients, covariance, variances.begin(), residuals.begin());
  return Rcpp::List::create(Named("variances") = variances, Named("residuals") = residuals,
                            Named("column_sums") = sums);
}

}  // namespace gpublas::bindings
