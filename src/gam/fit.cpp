#include "gam/fit.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "core/error.h"
#include "dense/copy.h"
#include "gam/outer.h"

namespace gpublas::gam {
namespace {

constexpr int kMostNewtonSteps = 200;
// Early working models are rough, so a full search on them would be wasted.
constexpr int kEarlyNewtonSteps = 3;
// Each step on the family's parameters is a pass over the rows, and the next iteration goes on.
constexpr int kThetaSteps = 4;
// Once the deviance changes by less than this share, the working model is near its limit.
constexpr double kSettled = 2e-3;
// A residual sum of squares below this share of r'Wr has lost too many digits to cancellation.
constexpr double kCancelled = 1e-4;
// Working models are cheap, and bring the outer search near to its end.
constexpr int kWarmingIterations = 2;
constexpr int kMostHalvingsToLower = 6;
constexpr int kMostHalvingsToValid = 30;

// Minus the log likelihood of the means that the rows hold, in the family's parameters.
struct FamilyObjective {
  RowSource& rows;
  Family& family;
  double scale;

  std::optional<Loss> try_at(const std::vector<double>& theta) const {
    family.set_parameters(theta);
    Loss loss{theta, 0, Derivatives(length(theta) + 1)};
    rows.add_loss(scale, loss);
    std::vector<Index> without_scale(theta.size());
    std::ranges::iota(without_scale, 0);
    loss.derivatives = loss.derivatives.part(without_scale);
    if (!std::isfinite(loss.value + loss.derivatives.steepest())) return {};
    return loss;
  }
  void differentiate(Loss& /*unused*/) const {}
};

// Speeds up an iteration x = f(x) that creeps towards its limit, by the secant method.
class Secant {
 public:
  double next(double x, double f) {
    constexpr double kCreeping = 0.5;
    constexpr double kLongestLeap = 0.5;
    const double move = f - x;
    const double decay = (std::exchange(move_, move) - move) / (x - std::exchange(x_, x));
    if (!(decay > 0 && decay < kCreeping && std::fabs(move) < kLongestLeap)) return f;
    return x + std::clamp(move / decay, -kLongestLeap, kLongestLeap);
  }

 private:
  double x_ = NAN;
  double move_ = NAN;
};

class Fitter {
 public:
  Fitter(RowSource& rows, Family& family, const Penalty& penalty, const CriterionSpec& spec,
         const FitControl& control)
      : rows_(rows),
        family_(family),
        penalty_(penalty),
        spec_(spec),
        control_(control),
        has_theta_(!family.parameters().empty()),
        rotated_(penalty.rotation().cols()),
        scale_(spec.estimates_scale() ? control.starting_scale : spec.scale) {}

  // One pass is enough, unless the fit explains so much that it must be measured from close by.
  Fit fit_linear() {
    for (;; ++iteration_) {
      take_sums();
      const WorkingModel model(sums_, penalty_, rotated_);
      const Criterion criterion = criterion_of(model);
      const auto accurate = [&](const Trial& trial) {
        return trial.solution.rss >= kCancelled * model.origin_rss();
      };
      Trial start = criterion.at(starting_parameters());
      const int steps = accurate(start) ? kMostNewtonSteps : 0;
      Search<Trial> search = minimise(criterion, std::move(start), steps);
      rotated_ = search.point.solution.rotated();
      if (accurate(search.point) || iteration_ == control_.most_iterations) {
        const bool converged = accurate(search.point) && search.converged;
        return finish(model, search, converged);
      }
    }
  }

  // Searches continue from the last working model's parameters. One search starts afresh when the
  // model has settled, so that a parameter which an early model sent to a flat region comes back.
  Fit fit_reweighted() {
    begin();
    std::vector<double> parameters = starting_parameters();
    const int early_steps = std::min(kEarlyNewtonSteps, control_.most_iterations - 1);
    bool settled = false;
    bool converged = false;
    int steps = 0;
    for (; !converged && (control_.outer != nullptr || iteration_ < control_.most_iterations);
         ++iteration_) {
      const WorkingModel model(sums_, penalty_, rotated_);
      const Criterion criterion = criterion_of(model);
      const Search<Trial> search =
          minimise(criterion, criterion.at(parameters), settled ? kMostNewtonSteps : early_steps);
      parameters = search.point.parameters;
      scale_ = search.point.scale;
      steps = search.steps;

      const double before = sums_.deviance;
      step_towards(search.point.solution);
      if (has_theta_) {
        estimate_theta();
        take_sums();
      }
      if (control_.outer != nullptr && iteration_ == kWarmingIterations) {
        return fit_outer(parameters, model.rank());
      }
      const double change =
          std::fabs(sums_.deviance - before) / (scale_ / 10 + std::fabs(sums_.deviance));
      converged = settled && search.converged && change < control_.epsilon;
      if (!settled && iteration_ > 1 && change < std::max(kSettled, control_.epsilon)) {
        settled = true;
        parameters = starting_parameters();
      }
    }
    return finish_reweighted(parameters, steps, converged);
  }

 private:
  std::vector<double> coefficients() const {
    return penalty_.rotation().multiply(Trans::no, rotated_);
  }

  std::vector<double> starting_parameters() const {
    std::vector<double> parameters = control_.starting_parameters(dense::to_host(
        sums_.products.backend(), sums_.products.view().diagonal().segment(0, length(rotated_))));
    if (spec_.scale_is_parameter()) parameters.push_back(std::log(scale_));
    return parameters;
  }

  Criterion criterion_of(const WorkingModel& model) const {
    return {model, spec_, [this] { control_.report(iteration_, sums_.deviance); }};
  }

  void take_sums() {
    sums_ = {};  // frees the old ones first
    sums_ = rows_.at(coefficients());
  }

  void begin() {
    at_coefficients_ = !control_.start.empty();
    if (at_coefficients_) {
      rotated_ = control_.start;
      take_sums();
    } else {
      sums_ = rows_.at_start();
    }
    if (std::isfinite(sums_.deviance)) return;
    if (at_coefficients_) fail(Fault::argument, "`coef` gives means outside the family's range.");
    if (!fall_back()) {
      fail(Fault::numeric,
           "The link function cannot take the family's starting means. Give `coef` to start from.");
    }
  }

  // Whether the means of these coefficients are in range. Sums are left for later if the family's
  // parameters are about to change.
  bool go_to(std::vector<double> rotated) {
    rotated_ = std::move(rotated);
    if (has_theta_) {
      sums_.deviance = rows_.move_to(coefficients());
    } else {
      take_sums();
    }
    return std::isfinite(sums_.deviance);
  }

  bool fall_back() {
    at_coefficients_ = !control_.fallback.empty() && go_to(control_.fallback);
    if (at_coefficients_ && has_theta_) take_sums();
    return at_coefficients_;
  }

  // Halves the step while it leaves the model's range or raises the penalised deviance. The
  // starting means belong to no coefficients, so a step from them cannot be halved.
  void step_towards(const Solution& solution) {
    const double objective = sums_.deviance + solution.roughness(0);
    const double slack = control_.epsilon * (scale_ / 10 + std::fabs(objective));
    if (!std::exchange(at_coefficients_, true)) {
      if (go_to(solution.rotated()) || fall_back()) return;
    } else {
      double fraction = 1;
      for (int halving = 0; halving <= kMostHalvingsToValid; ++halving, fraction /= 2) {
        if (!go_to(solution.rotated(fraction))) continue;
        const bool lower = sums_.deviance + solution.roughness(fraction) <= objective + slack;
        if (lower || control_.correlated || halving >= kMostHalvingsToLower) return;
      }
    }
    fail(Fault::numeric,
         "The fit left the range of means that the family allows. Give `coef` to start from, or "
         "try a link that cannot, such as the family's default.");
  }

  void estimate_theta() {
    const FamilyObjective objective{rows_, family_, scale_};
    std::optional<Loss> start = objective.try_at(family_.parameters());
    if (!start) fail(Fault::numeric, "The family's likelihood is not finite at the fitted means.");
    std::vector<double> theta = minimise(objective, *start, kThetaSteps).point.parameters;
    // A Tweedie power and the scale can nearly stand in for each other, and are found in turn.
    if (spec_.estimates_scale() && theta.size() == 1) {
      theta[0] = secant_.next(start->parameters[0], theta[0]);
    }
    family_.set_parameters(theta);
  }

  Fit finish_reweighted(const std::vector<double>& parameters, int steps, bool converged) {
    const WorkingModel model(sums_, penalty_, rotated_);
    const Criterion criterion = criterion_of(model);
    Search<Trial> search = minimise(criterion, criterion.at(parameters), 0);
    search.steps = steps;
    if (iteration_ == 1) rotated_ = search.point.solution.rotated();
    return finish(model, search, converged);
  }

  // The covariances and degrees of freedom are those of the expected weights.
  Fit fit_outer(std::vector<double> parameters, Index rank) {
    OuterCriterion outer(*control_.outer, family_, penalty_, spec_, rotated_, rank,
                         [this](double deviance) { control_.report(++iteration_, deviance); });
    const std::vector<double> theta = family_.parameters();
    parameters.insert(parameters.end(), theta.begin(), theta.end());
    std::optional<OuterTrial> start = outer.try_at(parameters);
    if (!start) {
      fail(
          Fault::numeric,
          "The coefficients do not converge at the starting smoothing parameters. The best fit may "
          "lie on the edge of the range of means that the link allows.");
    }
    Search<OuterTrial> search = minimise(outer, std::move(*start), control_.most_iterations - 1);
    OuterTrial& best = search.point;
    const bool is_likelihood = spec_.method != Method::prediction_error;
    if (is_likelihood) outer.complete_hessian(best);
    parameters = outer.install(best.parameters);
    rotated_ = best.working->solution.rotated();
    take_sums();
    Fit result = finish_reweighted(parameters, search.steps, search.converged);
    result.posterior.sensitivity = std::move(best.slopes);
    result.optimum = {best.parameters,
                      best.derivatives,
                      best.scored().scale,
                      is_likelihood ? best.value : best.scored().score,
                      0,
                      search.steps};
    return result;
  }

  Fit finish(const WorkingModel& model, const Search<Trial>& search, bool converged) const {
    const Trial& best = search.point;
    return {
        coefficients(),
        summarise(sums_, penalty_, spec_, best),
        {best.parameters, best.derivatives, best.scale, best.score, best.prior_part, search.steps},
        model.rank(),
        iteration_,
        converged};
  }

  RowSource& rows_;
  Family& family_;
  const Penalty& penalty_;
  const CriterionSpec& spec_;
  const FitControl& control_;
  bool has_theta_;
  std::vector<double> rotated_;
  bool at_coefficients_ = false;  // and not at the family's starting means
  double scale_;
  int iteration_ = 1;
  RowSums sums_;
  Secant secant_;
};

}  // namespace

Fit fit(RowSource& rows, Family& family, const Penalty& penalty, const CriterionSpec& spec,
        const FitControl& control) {
  Fitter fitter(rows, family, penalty, spec, control);
  return control.linear ? fitter.fit_linear() : fitter.fit_reweighted();
}

// Reweighted least squares for one coefficient, from the family's starting means.
double null_deviance(RowSource& rows, std::optional<double> level) {
  constexpr int kMostLevelSteps = 50;
  constexpr double kTolerance = 1e-12;
  LevelSums sums = rows.at_level(level);
  if (level) return sums.deviance;
  for (int step = 1; step < kMostLevelSteps; ++step) {
    level = level.value_or(0) + sums.score / sums.information;
    sums = rows.at_level(level);
    if (!(sums.score * sums.score / sums.information > kTolerance * sums.deviance)) break;
  }
  return sums.deviance;
}

}  // namespace gpublas::gam
