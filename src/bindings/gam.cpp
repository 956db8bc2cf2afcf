// Fitting a GAM, and predicting from it.
#include "bindings/gam_cluster.h"
#include "bindings/gam_family.h"
#include "bindings/gam_rows.h"
#include "bindings/host_data.h"
#include "gam/fit.h"
#include "gam/predict.h"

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

gam::FitControl read_control(const List& control, gam::CurvedRows* outer) {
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
          [report](int iteration, double deviance) { report(iteration, deviance); },
          outer};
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

// R/bam-engine.R builds `problem`. `local` holds the rows, unless workers do.
List fit_rows(const List& problem, Backend& backend, gam::RowSource& rows, gam::Family& family,
              OpenRows* local) {
  const bool outer = local != nullptr && as<bool>(problem["outer"]);
  const gam::Penalty penalty(backend, as<int>(problem["coefficients"]),
                             read_penalty_blocks(problem["penalty"]));
  const gam::Fit fit = gam::fit(rows, family, penalty, read_criterion(problem["criterion"]),
                                read_control(problem["control"], outer ? &local->rows : nullptr));
  const double scale =
      as<bool>(problem["searched_scale"]) ? fit.optimum.scale : fit.posterior.scale;
  SEXP level = field(problem, "null_level");
  return List::create(
      Named("coefficients") = fit.coefficients, Named("search") = write_search(fit.optimum),
      Named("posterior") = write_posterior(fit.posterior), Named("theta") = family.parameters(),
      Named("scale") = scale,
      Named("rows") = local != nullptr ? local->describe(fit.coefficients, scale) : List(),
      Named("influence") =
          outer ? local->influence(fit.coefficients, fit.posterior.bayesian.view()) : List(),
      Named("null_deviance") = gam::null_deviance(
          rows, level == R_NilValue ? std::nullopt : std::optional(as<double>(level))),
      Named("rank") = static_cast<int>(fit.rank), Named("iterations") = fit.iterations,
      Named("converged") = fit.converged);
}

SEXP fit_gam(SEXP problem_list) {
  const List problem(problem_list);
  OpenRows local(problem, as<int>(problem["squares"]));
  return fit_rows(problem, local.backend, local.rows, *local.family, &local);
}
GPUBLAS_ENTRY(fit_gam);

// `ask` is as in bindings/gam_rows.h.
SEXP fit_gam_remotely(SEXP problem_list, SEXP ask) {
  const List problem(problem_list);
  Backend& backend = read_backend(problem["on_cpu"]);
  const Memory::Job job(backend.memory());
  const std::unique_ptr<gam::Family> family = read_family(problem["family"], backend);
  return fit_rows(problem, backend, *remote_rows(ask, backend, *family), *family, nullptr);
}
GPUBLAS_ENTRY(fit_gam_remotely);

// Refuses a problem whose matrices alone do not fit.
SEXP check_room(SEXP problem_list) {
  const List problem(problem_list);
  gam::room_beside(read_backend(problem["on_cpu"]), {as<int>(problem["squares"]) + 1},
                   as<int>(problem["coefficients"]), 0);
  return R_NilValue;
}
GPUBLAS_ENTRY(check_room);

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
