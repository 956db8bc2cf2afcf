#include "gam/reml.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/error.h"
#include "core/interrupt.h"
#include "gam/small_algebra.h"
#include "kernels/link.h"

namespace gpublas::gam {
namespace {

constexpr double kTolerance = 1.5e-8;  // about the square root of the machine epsilon
// Beyond this size the criterion no longer loosens the tolerance, or large data would stop early.
constexpr double kLargestYardstick = 1e6;
constexpr double kFreezeShare = 0.1;
constexpr double kLongestStep = 5;
constexpr int kMostHalvings = 25;
// Inside this bound, squares of smoothing parameters neither overflow nor vanish.
constexpr double kLargestLogLambda = 250;

double tolerance(const RemlPoint& point) {
  return kTolerance * std::min(std::fabs(point.value) + 1, kLargestYardstick);
}

double largest(const std::vector<double>& x) {
  double size = 0;
  for (const double value : x) size = std::max(size, std::fabs(value));
  return size;
}

// A parameter on which the criterion is flat, such as that of a linear or null term far towards
// infinity, is frozen: its step would be a ratio of rounding errors.
std::vector<double> newton_step(const Derivatives& d, double flat) {
  std::vector<Index> active;
  for (Index i = 0; i < length(d.gradient); ++i) {
    if (std::fabs(d.gradient[i]) > flat || std::fabs(d.hessian(i, i)) > flat) active.push_back(i);
  }
  std::vector<double> step(d.gradient.size());
  if (active.empty()) return step;
  Derivatives part(length(active));
  for (Index j = 0; j < length(active); ++j) {
    part.gradient[j] = d.gradient[active[j]];
    for (Index i = 0; i < length(active); ++i) part.hessian(i, j) = d.hessian(active[i], active[j]);
  }
  const std::vector<double> ascent = solve_made_positive(part.hessian, part.gradient, kTolerance);
  const double shrink = std::max(1.0, largest(ascent) / kLongestStep);
  for (Index j = 0; j < length(active); ++j) step[active[j]] = -ascent[j] / shrink;
  return step;
}

}  // namespace

// For the penalised residual sum of squares D and M unpenalised coefficients,
//   2 V = D / (gamma phi) + (n / gamma) log(2 pi phi) - M log(2 pi phi / gamma) + log|H| - log|S|.
std::optional<RemlPoint> Reml::try_at(const std::vector<double>& parameters) const {
  check_interrupt();
  std::vector<double> log_lambda = spec_.offsets;
  for (Index i = 0; i < spec_.links.rows; ++i) {
    for (Index j = 0; j < spec_.links.cols; ++j) log_lambda[i] += spec_.links(i, j) * parameters[j];
    log_lambda[i] = std::clamp(log_lambda[i], -kLargestLogLambda, kLargestLogLambda);
  }
  std::optional<Solution> solution = model_.solve(log_lambda);
  if (!solution) return {};

  const double scale = spec_.estimates_scale() ? std::exp(parameters.back()) : spec_.scale;
  const double log_spread = std::log(2 * kernels::kPi * scale);
  const double prior_part =
      (solution->roughness() / (spec_.gamma * scale) + solution->log_det_ratio -
       static_cast<double>(model_.null_dimension()) * (log_spread - std::log(spec_.gamma))) /
      2;
  const double data_part =
      (solution->rss / scale + spec_.observations * log_spread) / (2 * spec_.gamma);
  return RemlPoint{parameters, std::move(*solution), scale, prior_part + data_part, prior_part};
}

RemlPoint Reml::at(const std::vector<double>& parameters) const {
  std::optional<RemlPoint> point = try_at(parameters);
  if (!point) {
    fail(Fault::numeric,
         "The penalised least-squares problem is numerically singular. The data may not determine "
         "a term whose smoothing parameter is fixed near zero, or the weights may span too many "
         "orders of magnitude.");
  }
  return std::move(*point);
}

RemlOptimum Reml::differentiate(RemlPoint point) const {
  Sensitivity sensitivity = model_.differentiate(point.solution);
  const Derivatives& rss = sensitivity.penalised_rss;
  const Derivatives& log_det = sensitivity.log_det_ratio;
  const double precision = 1 / (spec_.gamma * point.scale);

  // First in all the log smoothing parameters and the log scale, then by the chain rule.
  const Index count = spec_.links.rows;
  HostMatrix gradient(count + 1, 1);
  HostMatrix hessian(count + 1, count + 1);
  HostMatrix links(count + 1, length(point.parameters));
  for (Index i = 0; i < count; ++i) {
    gradient(i, 0) = (precision * rss.gradient[i] + log_det.gradient[i]) / 2;
    hessian(i, count) = hessian(count, i) = -precision * rss.gradient[i] / 2;
    for (Index j = 0; j < count; ++j) {
      hessian(i, j) = (precision * rss.hessian(i, j) + log_det.hessian(i, j)) / 2;
    }
    for (Index j = 0; j < spec_.links.cols; ++j) links(i, j) = spec_.links(i, j);
  }
  hessian(count, count) = precision * (point.solution.rss + point.solution.roughness()) / 2;
  gradient(count, 0) =
      (spec_.observations / spec_.gamma - static_cast<double>(model_.null_dimension())) / 2 -
      hessian(count, count);
  if (spec_.estimates_scale()) links(count, links.cols - 1) = 1;

  Derivatives derivatives;
  derivatives.gradient = product(Trans::yes, links, Trans::no, gradient).values;
  derivatives.hessian =
      product(Trans::yes, links, Trans::no, product(Trans::no, hessian, Trans::no, links));
  return {std::move(point), std::move(sensitivity), std::move(derivatives)};
}

// Halves the step until the criterion does not rise. Gives up once rises are mere rounding.
std::optional<RemlPoint> Reml::descend(const RemlPoint& from, std::vector<double> step) const {
  constexpr int kMostTinyRises = 3;
  int tiny_rises = 0;
  for (int halving = 0; halving < kMostHalvings && tiny_rises < kMostTinyRises; ++halving) {
    std::vector<double> parameters = from.parameters;
    for (Index i = 0; i < length(step); ++i) {
      parameters[i] += step[i];
      step[i] /= 2;
    }
    std::optional<RemlPoint> trial = try_at(parameters);
    if (!trial) continue;
    if (trial->value <= from.value) return trial;
    if (trial->value - from.value < tolerance(from)) ++tiny_rises;
  }
  return {};
}

RemlOptimum Reml::minimise(RemlPoint start, int most_steps) const {
  RemlOptimum best = differentiate(std::move(start));
  int steps = 0;
  bool converged = best.point.parameters.empty();
  while (!converged && steps < most_steps) {
    const double negligible = tolerance(best.point);
    const double before = best.point.value;
    std::optional<RemlPoint> next =
        descend(best.point, newton_step(best.derivatives, kFreezeShare * negligible));
    ++steps;
    if (!next) {
      converged = true;  // no descent is possible in this arithmetic
      break;
    }
    best.sensitivity = {};
    best = differentiate(std::move(*next));
    converged =
        largest(best.derivatives.gradient) <= negligible && before - best.point.value <= negligible;
  }
  best.steps = steps;
  best.converged = converged;
  return best;
}

}  // namespace gpublas::gam
