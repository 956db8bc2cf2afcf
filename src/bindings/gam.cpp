// Fitting a GAM, and the helpers that its set-up in R needs.
#include "backend/select.h"
#include "bindings/gam_family.h"
#include "bindings/gam_model.h"
#include "bindings/host_data.h"
#include "gam/column_summary.h"
#include "gam/fit.h"
#include "gam/resident_rows.h"
#include "gam/spline.h"

namespace gpublas::bindings {
namespace {

using Rcpp::as;
using Rcpp::List;
using Rcpp::Named;

gam::CriterionSpec read_criterion(const List& criterion) {
  return {read_choice<gam::Method>(criterion["method"]),
          read_host_matrix(criterion["links"]),
          as<Doubles>(criterion["offsets"]),
          as<Doubles>(criterion["floors"]),
          criterion["observations"],
          criterion["scale"],
          criterion["gamma"]};
}

gam::FitControl read_control(const List& control) {
  const Rcpp::Function start = control["starting_parameters"];
  const Rcpp::Function report = control["report"];
  return {control["linear"],
          control["correlated"],
          control["epsilon"],
          control["maxit"],
          control["starting_scale"],
          as<Doubles>(control["start"]),
          as<Doubles>(control["fallback"]),
          [start](const Doubles& diagonal) { return as<Doubles>(start(diagonal)); },
          [report](int iteration, double deviance) { report(iteration, deviance); }};
}

List write_search(const gam::Search<gam::Trial>& search) {
  const gam::Trial& best = search.point;
  return List::create(Named("parameters") = best.parameters, Named("scale") = best.scale,
                      Named("score") = best.score, Named("prior_part") = best.prior_part,
                      Named("gradient") = best.derivatives.gradient,
                      Named("hessian") = write_host_matrix(best.derivatives.hessian),
                      Named("steps") = search.steps);
}

List write_posterior(const gam::Posterior& posterior) {
  return List::create(Named("edf") = posterior.edf, Named("edf1") = posterior.edf1,
                      Named("scale") = posterior.scale,
                      Named("bayesian") = download_matrix(posterior.bayesian),
                      Named("frequentist") = download_matrix(posterior.frequentist),
                      Named("root") = download_matrix(posterior.root),
                      Named("sensitivity") = download_matrix(posterior.sensitivity));
}

List describe_rows(gam::ResidentRows& rows, Index count, const Doubles& coefficients, double scale,
                   SEXP null_level) {
  Rcpp::NumericVector eta = fresh_doubles(count);
  Rcpp::NumericVector means = fresh_doubles(count);
  Rcpp::NumericVector residuals = fresh_doubles(count);
  Rcpp::NumericVector weights = fresh_doubles(count);
  const auto [deviance, likelihood] = rows.describe(
      coefficients, scale, {eta.begin(), means.begin(), residuals.begin(), weights.begin()});
  const double null_deviance = rows.null_deviance(
      null_level == R_NilValue ? std::nullopt : std::optional(as<double>(null_level)));
  return List::create(Named("eta") = eta, Named("means") = means, Named("residuals") = residuals,
                      Named("weights") = weights,
                      Named("deviance") = deviance - likelihood.saturated_deviance,
                      Named("log_likelihood") = likelihood.log_likelihood,
                      Named("null_deviance") = null_deviance - likelihood.saturated_deviance);
}

// R/bam-engine.R builds `problem`.
SEXP fit_gam(SEXP problem_list) {
  const List problem(problem_list);
  Backend& backend = as<bool>(problem["on_cpu"]) ? cpu_backend() : current_backend();
  const gam::DesignSpec design = read_design(problem["design"]);
  const List response = problem["response"];
  const auto column = [&](const char* name) { return doubles(field(response, name), design.rows); };
  const std::unique_ptr<gam::Family> family = read_family(problem["family"], backend);
  gam::ResidentRows rows(backend, design,
                         {column("y"),
                          column("weights"),
                          column("offset"),
                          {response["rho"], flags(field(response, "starts"), design.rows)}},
                         *family);
  const gam::Penalty penalty(backend, design.coefficients, read_penalty_blocks(problem["penalty"]));

  const gam::Fit fit = gam::fit(rows, *family, penalty, read_criterion(problem["criterion"]),
                                read_control(problem["control"]));
  const double scale =
      as<bool>(problem["searched_scale"]) ? fit.search.point.scale : fit.posterior.scale;
  return List::create(
      Named("coefficients") = fit.coefficients, Named("search") = write_search(fit.search),
      Named("posterior") = write_posterior(fit.posterior), Named("theta") = family->parameters(),
      Named("scale") = scale,
      Named("rows") =
          describe_rows(rows, design.rows, fit.coefficients, scale, field(response, "null_level")),
      Named("rank") = static_cast<int>(fit.rank), Named("iterations") = fit.iterations,
      Named("converged") = fit.converged, Named("backend") = backend.is_host() ? "cpu" : "cuda");
}
GPUBLAS_ENTRY(fit_gam);

// X b, on the CPU.
SEXP design_times(SEXP design_list, SEXP coefficients) {
  const gam::DesignSpec spec = read_design(design_list);
  gam::RowData data(cpu_backend());
  gam::Design design(cpu_backend(), data, spec);
  const Matrix<double> beta = design.column_coefficients(as<Doubles>(coefficients));
  Rcpp::NumericVector eta(spec.rows);
  for (const gam::Design::Block& block : design.blocks()) {
    design.load(block);
    design.add_predictor(beta, eta.begin() + block.first);
  }
  return eta;
}
GPUBLAS_ENTRY(design_times);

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

SEXP order_statistic(SEXP x, SEXP rank, SEXP present) {
  return Rf_ScalarReal(with_column(x, [&](auto column) {
    return gam::order_statistic(column, static_cast<Index>(as<double>(rank)) - 1,
                                static_cast<Index>(as<double>(present)));
  }));
}
GPUBLAS_ENTRY(order_statistic);

}  // namespace
}  // namespace gpublas::bindings
