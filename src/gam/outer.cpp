#include "gam/outer.h"

#include <algorithm>
#include <numeric>
#include <utility>

#include "blas/products.h"
#include "gam/posterior.h"
#include "gam/small_algebra.h"

namespace gpublas::gam {
namespace {

// A squared distance from the best coefficients, in standard errors. The log determinant is wrong
// in proportion to the distance itself.
constexpr double kClose = 1e-11;
// From this near, Newton's method is sure to descend, and differences of the deviance are noise.
constexpr double kNear = 1e-4;
constexpr int kMostSteps = 100;
constexpr int kMostHalvings = 25;
constexpr double kDifference = 1e-3;

double dot(const std::vector<double>& x, const HostMatrix& y, Index column) {
  return std::inner_product(x.begin(), x.end(), y.values.begin() + column * y.rows, 0.0);
}

}  // namespace

// The likelihood of the data comes from the family, so the working criterion is left with none.
OuterCriterion::OuterCriterion(CurvedRows& rows, Family& family, const Penalty& penalty,
                               const CriterionSpec& spec, std::vector<double> rotated, Index rank,
                               std::function<void(double)> report)
    : rows_(rows),
      family_(family),
      penalty_(penalty),
      spec_(spec),
      working_spec_(spec),
      rank_(rank),
      report_(std::move(report)),
      base_{{}, std::move(rotated), 0, nullptr} {
  working_spec_.observations = 0;
  if (is_likelihood()) return;
  // This criterion only finds the coefficients, and its scale only says when they are near enough.
  working_spec_.method = Method::reml;
  if (spec.estimates_scale())
    working_spec_.scale = rows.move_to(coefficients(base_)) / spec.observations;
}

std::vector<double> OuterCriterion::install(const std::vector<double>& parameters) const {
  const auto theta = parameters.end() - length(family_.parameters());
  if (theta != parameters.end()) family_.set_parameters({theta, parameters.end()});
  return {parameters.begin(), theta};
}

std::vector<double> OuterCriterion::coefficients(const OuterTrial& trial) const {
  return penalty_.rotation().multiply(Trans::no, trial.rotated);
}

// False if the means are out of range.
bool OuterCriterion::move(OuterTrial& trial, std::vector<double> rotated) {
  trial.rotated = std::move(rotated);
  const RowSums sums = rows_.observed_at(coefficients(trial));
  trial.deviance = sums.deviance;
  report_(trial.deviance);
  trial.model = std::make_shared<const WorkingModel>(sums, penalty_, trial.rotated,
                                                     is_likelihood() ? 0 : sums.deviance);
  kept_ = trial.model;
  return std::isfinite(trial.deviance);
}

bool OuterCriterion::step(OuterTrial& trial, const Trial& towards) {
  const Solution& solution = towards.solution;
  const double before = trial.deviance + solution.roughness(0);
  const bool near = solution.decrement < kNear * towards.scale;
  double fraction = 1;
  for (int halving = 0; halving < kMostHalvings; ++halving, fraction /= 2) {
    if (!move(trial, solution.rotated(fraction))) continue;
    if (near || trial.deviance + solution.roughness(fraction) <= before) return true;
  }
  return false;
}

// Newton's method, with a step on the expected weights wherever the observed ones give no minimum.
bool OuterCriterion::converge(OuterTrial& trial, const std::vector<double>& parameters) {
  double last = HUGE_VAL;
  for (int steps = 0; steps < kMostSteps; ++steps) {
    std::optional<Trial> next;
    if (trial.model->rank() == rank_) next = criterion_of(*trial.model).try_at(parameters);
    if (next) {
      const double distance = next->solution.decrement / next->scale;
      const bool stalled = distance < kNear * kNear && distance > last / 2;
      last = distance;
      if (distance < kClose || stalled) {
        trial.working = std::move(next);
        return true;
      }
    } else {
      const WorkingModel expected(rows_.at(coefficients(trial)), penalty_, trial.rotated);
      next = criterion_of(expected).try_at(parameters);
    }
    if (!next || !step(trial, *next)) return false;
  }
  return false;
}

std::optional<OuterTrial> OuterCriterion::try_at(const std::vector<double>& parameters) {
  const std::vector<double> own = install(parameters);
  const std::vector<double> theta = family_.parameters();
  OuterTrial trial{parameters, base_.rotated, base_.deviance, base_.model};
  const bool current =
      base_.model && std::equal(theta.rbegin(), theta.rend(), base_.parameters.rbegin());
  if ((!current && !move(trial, base_.rotated)) || !converge(trial, own)) return {};
  if (!(is_likelihood() ? measure_likelihood(trial) : measure_prediction_error(trial, own)))
    return {};
  return trial;
}

bool OuterCriterion::measure_likelihood(OuterTrial& trial) {
  if (kept_.lock() != trial.model) rows_.move_to(coefficients(trial));
  kept_ = trial.model;
  trial.loss = {{}, 0, Derivatives(length(family_.parameters()) + 1)};
  rows_.add_loss(trial.working->scale, trial.loss);
  trial.value = trial.working->value + trial.loss.value / spec_.gamma;
  return std::isfinite(trial.value);
}

bool OuterCriterion::measure_prediction_error(OuterTrial& trial,
                                              const std::vector<double>& parameters) {
  trial.expected_model = trial.model;
  if (!family_.is_canonical()) {
    const RowSums sums = rows_.at(coefficients(trial));
    trial.expected_model =
        std::make_shared<const WorkingModel>(sums, penalty_, trial.rotated, sums.deviance);
  }
  trial.prediction = Criterion(*trial.expected_model, spec_, [] {}).try_at(parameters);
  trial.value = trial.prediction ? trial.prediction->value : NAN;
  return std::isfinite(trial.value);
}

void OuterCriterion::find_derivatives(OuterTrial& trial) {
  install(trial.parameters);
  criterion_of(*trial.model).differentiate(*trial.working);
  trial.slopes = coefficient_slopes(penalty_, *trial.working);
  trial.slopes.cols = length(trial.parameters);
  trial.slopes.values.resize(trial.slopes.rows * trial.slopes.cols);
  is_likelihood() ? add_likelihood_terms(trial) : add_prediction_terms(trial);
}

// A change dW of the weights adds h' dW to log|H|, with h the diagonal of X P X'.
void OuterCriterion::add_likelihood_terms(OuterTrial& trial) {
  const Trial& working = *trial.working;
  trial.derivatives = Derivatives(length(trial.parameters));
  trial.derivatives.add(1, working.derivatives);
  const Matrix<double> v = working.solution.covariance_in_model(
      penalty_, working.penalised_part ? working.penalised_part->factor.inverse().view()
                                       : working.sensitivity->inverse().view());
  const CurvatureSums sums =
      rows_.curvature_at(coefficients(trial), v.view(), Slopes::Of::observed);
  add_parameter_terms(trial, sums);
  for (Index j = 0; j < trial.slopes.cols; ++j) {
    trial.derivatives.gradient[j] += dot(sums.through_eta, trial.slopes, j) / 2;
  }
}

// It adds the same to the edf, with P S P for P. The deviance follows the coefficients, whose
// slopes come from the observed weights.
void OuterCriterion::add_prediction_terms(OuterTrial& trial) {
  Trial& scored = *trial.prediction;
  const Criterion criterion(*trial.expected_model, spec_, [] {});
  criterion.differentiate(scored);
  trial.derivatives = scored.derivatives;
  const Matrix<double> v = scored.solution.covariance_in_model(
      penalty_,
      through_penalty(scored.solution.factor.backend(), scored.sensitivity->inverse().view(),
                      scored.solution.penalty.diagonal)
          .view());
  const CurvatureSums sums =
      rows_.curvature_at(coefficients(trial), v.view(), Slopes::Of::expected);
  Derivatives missed = trial.working->sensitivity->rss();
  missed.add(-1, scored.sensitivity->rss());
  for (Index j = 0; j < trial.slopes.cols; ++j) {
    trial.derivatives.gradient[j] +=
        criterion.price_of_edf(scored) * dot(sums.through_eta, trial.slopes, j) +
        criterion.price_of_rss(scored) * dot(missed.gradient, scored.jacobian, j);
  }
}

// With g_k the slope of X's in theta_k, the coefficients have the slope P g_k. That takes g_k' P
// g_l from the Hessian of the loss, and g_k' b_j from its entry with the smoothing parameter j.
void OuterCriterion::add_parameter_terms(OuterTrial& trial, const CurvatureSums& sums) const {
  const Trial& working = *trial.working;
  const Index count = sums.score_slopes.cols;
  const Index first = length(working.parameters);
  HostMatrix places(count + 1, first + count);
  for (Index k = 0; k < count; ++k) places(k, first + k) = 1;
  if (spec_.estimates_scale()) places(count, first - 1) = 1;
  trial.derivatives.add(1 / spec_.gamma, trial.loss.derivatives.pulled_back(places));
  if (count == 0) return;

  Backend& backend = working.solution.factor.backend();
  const Matrix<double> inverse =
      working.solution.covariance_in_model(penalty_, working.sensitivity->inverse().view());
  const HostMatrix moves =
      blas::Products<double>{backend}
          .times(inverse.view(), Matrix<double>(backend, sums.score_slopes).view())
          .to_host();
  std::ranges::copy(moves.values, &trial.slopes(0, first));
  const HostMatrix overlap = product(Trans::yes, sums.score_slopes, Trans::no, trial.slopes);
  for (Index k = 0; k < count; ++k) {
    trial.derivatives.gradient[first + k] += sums.direct[k] / 2;
    for (Index j = 0; j < overlap.cols; ++j) {
      const double taken = overlap(k, j) / (spec_.gamma * working.scale);
      trial.derivatives.hessian(first + k, j) -= taken;
      if (j < first) trial.derivatives.hessian(j, first + k) -= taken;
    }
  }
}

void OuterCriterion::differentiate(OuterTrial& trial) {
  find_derivatives(trial);
  base_ = {trial.parameters, trial.rotated, trial.deviance, trial.model};
}

void OuterCriterion::complete_hessian(OuterTrial& trial) {
  HostMatrix& hessian = trial.derivatives.hessian;
  const Derivatives centre = trial.derivatives;
  HostMatrix changes(hessian.rows, hessian.cols);
  for (Index j = 0; j < hessian.cols; ++j) {
    // What the weights add is smaller still where the criterion is flat.
    if (std::fabs(centre.hessian(j, j)) < kDifference * kDifference) continue;
    std::vector<double> parameters = trial.parameters;
    parameters[j] += kDifference;
    std::optional<OuterTrial> near = try_at(parameters);
    if (!near) continue;
    find_derivatives(*near);
    // The known part of the Hessian is averaged over the step, which cancels its error.
    for (Index i = 0; i < hessian.rows; ++i) {
      changes(i, j) = (near->derivatives.gradient[i] - centre.gradient[i]) / kDifference -
                      (near->derivatives.hessian(i, j) + centre.hessian(i, j)) / 2;
    }
  }
  for (Index j = 0; j < hessian.cols; ++j) {
    for (Index i = 0; i < hessian.rows; ++i) hessian(i, j) += (changes(i, j) + changes(j, i)) / 2;
  }
  install(trial.parameters);
}

}  // namespace gpublas::gam
