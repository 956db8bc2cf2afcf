// Fitting a GAM, and predicting from it.
#include "bindings/gam_family.h"
#include "bindings/gam_model.h"
#include "bindings/host_data.h"
#include "gam/fit.h"
#include "gam/predict.h"
#include "gam/resident_rows.h"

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
          control["outer"],

          control["epsilon"],
          control["maxit"],
          control["starting_scale"],
          as<Doubles>(control["start"]),
          as<Doubles>(control["fallback"]),
          [start](const Doubles& diagonal) { return as<Doubles>(start(diagonal)); },
          [report](int iteration, double deviance) { report(iteration, deviance); }};
}

List write_search(const gam::Optimum& best) {
  return List::create(Named("parameters") = best.parameters, Named("scale") = best.scale,
                      Named("score") = best.score, Named("prior_part") = best.prior_part,
                      Named("gradient") = best.derivatives.gradient,
                      Named("hessian") = write_host_matrix(best.derivatives.hessian),
                      Named("steps") = best.steps);
}

List write_posterior(const gam::Posterior& posterior) {
  return List::create(Named("edf") = posterior.edf, Named("edf1") = posterior.edf1,
                      Named("scale") = posterior.scale,
                      Named("bayesian") = download_matrix(posterior.bayesian),
                      Named("frequentist") = download_matrix(posterior.frequentist),
                      Named("root") = download_matrix(posterior.root),
                      Named("sensitivity") = write_host_matrix(posterior.sensitivity));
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

List influence_of(gam::ResidentRows& rows, Index count, const gam::Fit& fit) {
  Rcpp::NumericVector residuals = fresh_doubles(count);
  Rcpp::NumericVector variances = fresh_doubles(count);
  const Doubles sums = rows.influence(fit.coefficients, fit.posterior.bayesian.view(),
                                      variances.begin(), residuals.begin());
  return List::create(Named("variances") = variances, Named("residuals") = residuals,
                      Named("column_sums") = sums);
}

// R/bam-engine.R builds `problem`.
SEXP fit_gam(SEXP problem_list) {
  const List problem(problem_list);
  Backend& backend = read_backend(problem["on_cpu"]);
  const Memory::Job job(backend.memory());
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
      as<bool>(problem["searched_scale"]) ? fit.optimum.scale : fit.posterior.scale;
  return List::create(
      Named("coefficients") = fit.coefficients, Named("search") = write_search(fit.optimum),
      Named("posterior") = write_posterior(fit.posterior), Named("theta") = family->parameters(),
      Named("scale") = scale,
      Named("rows") =
          describe_rows(rows, design.rows, fit.coefficients, scale, field(response, "null_level")),
      Named("influence") =
          as<bool>(problem["influence"]) ? influence_of(rows, design.rows, fit) : List(),
      Named("rank") = static_cast<int>(fit.rank), Named("iterations") = fit.iterations,
      Named("converged") = fit.converged, Named("backend") = backend.is_host() ? "cpu" : "cuda");
}
GPUBLAS_ENTRY(fit_gam);

// X b, and the standard errors if `covariance` is not NULL.
SEXP predict_design(SEXP design_list, SEXP coefficients, SEXP covariance, SEXP on_cpu) {
  const gam::DesignSpec design = read_design(design_list);
  const double* entries = doubles(covariance, design.coefficients * design.coefficients);
  Rcpp::NumericVector values = fresh_doubles(design.rows);
  Rcpp::NumericVector errors = fresh_doubles(entries == nullptr ? 0 : design.rows);
  gam::predict(read_backend(on_cpu), design, as<Doubles>(coefficients), entries, values.begin(),
               errors.begin());
  return List::create(Named("fit") = values, Named("se.fit") = errors);
}
GPUBLAS_ENTRY(predict_design);

}  // namespace
}  // namespace gpublas::bindings
