#include "gam/criterion.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include <gpublas/internal/special.h>
#include "core/error.h"

namespace gpublas::gam {
namespace {

// Inside this bound, squares of smoothing parameters neither overflow nor vanish.
constexpr double kLargestLogLambda = 250;

// d += factor g g'
void add_square(Derivatives& d, double factor, const std::vector<double>& g) {
  for (Index j = 0; j < length(g); ++j) {
    for (Index i = 0; i < length(g); ++i) d.hessian(i, j) += factor * g[i] * g[j];
  }
}

}  // namespace

std::optional<Trial> Criterion::try_at(const std::vector<double>& parameters) const {
  std::vector<double> log_lambda = spec_.offsets;
  for (Index i = 0; i < spec_.links.rows; ++i) {
    for (Index j = 0; j < spec_.links.cols; ++j) log_lambda[i] += spec_.links(i, j) * parameters[j];
    log_lambda[i] = std::clamp(log_lambda[i], -kLargestLogLambda, kLargestLogLambda);
    if (spec_.floors[i] > 0) log_lambda[i] = std::log(spec_.floors[i] + std::exp(log_lambda[i]));
  }
  std::optional<Solution> solution = model_.solve(log_lambda);
  if (!solution) return {};
  Trial trial{parameters, log_lambda, std::move(*solution)};
  if (spec_.method == Method::ml) {
    trial.penalised_part = model_.solve_penalised(log_lambda);
    if (!trial.penalised_part) return {};
  }
  if (spec_.method == Method::prediction_error) {
    measure_prediction_error(trial);
  } else {
    measure_likelihood(trial);
  }
  return trial;
}

Trial Criterion::at(const std::vector<double>& parameters) const {
  std::optional<Trial> trial = try_at(parameters);
  if (!trial) {
    fail(Fault::numeric,
         "The penalised least-squares problem is numerically singular. The data may not determine "
         "a term whose smoothing parameter is fixed near zero, or the weights may span too many "
         "orders of magnitude.");
  }
  return std::move(*trial);
}

double Criterion::integrated_dimension() const {
  return spec_.method == Method::reml ? static_cast<double>(model_.null_dimension()) : 0;
}

// For the penalised residual sum of squares D, with M unpenalised coefficients integrated out,
//   2 V = D / (gamma phi) + (n / gamma) log(2 pi phi) - M log(2 pi phi / gamma) + log|H| - log|S|.
// ML integrates out none, so its H has only the penalised coefficients.
void Criterion::measure_likelihood(Trial& trial) const {
  const Solution& solution = trial.solution;
  trial.scale = spec_.estimates_scale() ? std::exp(trial.parameters.back()) : spec_.scale;
  const double log_spread = std::log(2 * kernels::kPi * trial.scale);
  trial.prior_part = (solution.roughness() / (spec_.gamma * trial.scale) +
                      (trial.penalised_part ? *trial.penalised_part : solution).log_det_ratio -
                      integrated_dimension() * (log_spread - std::log(spec_.gamma))) /
                     2;
  trial.score = trial.value =
      trial.prior_part +
      (solution.rss / trial.scale + spec_.observations * log_spread) / (2 * spec_.gamma);
}

Derivatives Criterion::likelihood_derivatives(const Trial& trial) const {
  const Index last = spec_.links.rows;
  const double precision = 1 / (spec_.gamma * trial.scale);
  const Derivatives rss = trial.sensitivity->penalised_rss();
  Derivatives d(last + 1);
  d.add(precision / 2, rss);
  d.add(0.5, trial.penalised_part ? Sensitivity(*trial.penalised_part).log_det_ratio()
                                  : trial.sensitivity->log_det_ratio());
  for (Index i = 0; i < last; ++i) {
    d.hessian(i, last) = d.hessian(last, i) = -precision * rss.gradient[i] / 2;
  }
  d.hessian(last, last) = precision * (trial.solution.rss + trial.solution.roughness()) / 2;
  d.gradient[last] =
      (spec_.observations / spec_.gamma - integrated_dimension()) / 2 - d.hessian(last, last);
  return d;
}

double Criterion::edf(const Trial& trial) const {
  return static_cast<double>(model_.rank()) - trial.sensitivity->shrinkage();
}

// GCV = n rss / (n - gamma edf)^2 and UBRE = (rss + 2 gamma edf phi) / n - phi. The values are
// increasing functions of these.
void Criterion::measure_prediction_error(Trial& trial) const {
  trial.sensitivity.emplace(trial.solution);
  const double n = spec_.observations;
  const double rss = trial.solution.rss;
  const double cost = spec_.gamma * edf(trial);
  if (spec_.estimates_scale()) {
    trial.scale = rss / (n - edf(trial));
    trial.score = cost < n ? n * rss / ((n - cost) * (n - cost)) : HUGE_VAL;
    trial.value = n / 2 * std::log(trial.score);
  } else {
    trial.scale = spec_.scale;
    trial.score = (rss + 2 * cost * spec_.scale) / n - spec_.scale;
    trial.value = rss / (2 * spec_.scale) + cost;
  }
}

Derivatives Criterion::prediction_error_derivatives(const Trial& trial) const {
  const Derivatives rss = trial.sensitivity->rss();
  const Derivatives freedom = trial.sensitivity->edf();
  const double price = price_of_edf(trial);
  Derivatives d(spec_.links.rows + 1);
  d.add(price, freedom);
  d.add(price_of_rss(trial), rss);
  if (spec_.estimates_scale()) {
    add_square(d, -price_of_rss(trial) / trial.solution.rss, rss.gradient);
    add_square(d, price * price / spec_.observations, freedom.gradient);
  }
  return d;
}

double Criterion::price_of_rss(const Trial& trial) const {
  return (spec_.estimates_scale() ? spec_.observations / trial.solution.rss : 1 / spec_.scale) / 2;
}

double Criterion::price_of_edf(const Trial& trial) const {
  if (!spec_.estimates_scale()) return spec_.gamma;
  return spec_.gamma / std::fabs(1 - spec_.gamma * edf(trial) / spec_.observations);
}

void Criterion::differentiate(Trial& trial) const {
  if (!trial.sensitivity) trial.sensitivity.emplace(trial.solution);
  Derivatives d = spec_.method == Method::prediction_error ? prediction_error_derivatives(trial)
                                                           : likelihood_derivatives(trial);
  const Index count = spec_.links.rows;
  HostMatrix links(count + 1, length(trial.parameters));
  if (spec_.scale_is_parameter()) links(count, links.cols - 1) = 1;
  trial.jacobian = spec_.links;
  Derivatives bend(count + 1);  // of log(floor + exp(x))
  HostMatrix jacobian = links;
  for (Index i = 0; i < count; ++i) {
    const double slope = 1 - spec_.floors[i] * std::exp(-trial.log_lambda[i]);
    bend.hessian(i, i) = d.gradient[i] * slope * (1 - slope);
    for (Index j = 0; j < spec_.links.cols; ++j) {
      links(i, j) = spec_.links(i, j);
      jacobian(i, j) = trial.jacobian(i, j) *= slope;
    }
  }
  trial.derivatives = d.pulled_back(jacobian);
  trial.derivatives.add(1, bend.pulled_back(links));
  on_step_();
}

}  // namespace gpublas::gam
