#include "gam/fit.h"

#include <cmath>
#include <utility>

#include "core/error.h"
#include "dense/copy.h"

namespace gpublas::gam {
namespace {

constexpr int kMostNewtonSteps = 200;
// Early working models are rough, so a full search on them would be wasted.
constexpr int kEarlyNewtonSteps = 3;
// Once the deviance changes by less than this share, the working model is near its limit.
constexpr double kSettled = 2e-3;
// A residual sum of squares below this share of r'Wr has lost too many digits to cancellation.
constexpr double kCancelled = 1e-4;
constexpr int kMostHalvingsToLower = 6;
constexpr int kMostHalvingsToValid = 30;

class Fitter {
 public:
  Fitter(RowSource& rows, const Penalty& penalty, const RemlSpec& spec, const FitControl& control)
      : rows_(rows),
        penalty_(penalty),
        spec_(spec),
        control_(control),
        rotated_(penalty.rotation().cols()),
        scale_(spec.estimates_scale() ? control.starting_scale : spec.scale) {}

  // One pass is enough, unless the fit explains so much that it must be measured from close by.
  Fit fit_linear() {
    sums_ = rows_.at(rotated_);
    for (int iteration = 1;; ++iteration) {
      const WorkingModel model(sums_, penalty_, rotated_);
      const Reml reml(model, spec_);
      const auto accurate = [&](const RemlPoint& point) {
        return point.solution.rss >= kCancelled * model.origin_rss();
      };
      RemlPoint start = reml.at(starting_parameters());
      const int steps = accurate(start) ? kMostNewtonSteps : 0;
      RemlOptimum optimum = reml.minimise(std::move(start), steps);
      rotated_ = optimum.point.solution.rotated();
      if (accurate(optimum.point) || iteration == control_.most_iterations) {
        const bool converged = accurate(optimum.point) && optimum.converged;
        return finish(model, std::move(optimum), iteration, converged);
      }
      sums_ = rows_.at(coefficients());
    }
  }

  // Searches continue from the last working model's parameters. One search starts afresh when the
  // model has settled, so that a parameter which an early model sent to a flat region comes back.
  Fit fit_reweighted() {
    sums_ = rows_.at_start();
    if (!std::isfinite(sums_.deviance)) {
      fail(Fault::numeric, "The link function cannot take the family's starting means.");
    }
    std::vector<double> parameters = starting_parameters();
    bool settled = false;
    bool converged = false;
    int iteration = 1;
    int steps = 0;
    for (; !converged && iteration < control_.most_iterations; ++iteration) {
      const WorkingModel model(sums_, penalty_, rotated_);
      const Reml reml(model, spec_);
      const RemlOptimum optimum =
          reml.minimise(reml.at(parameters), settled ? kMostNewtonSteps : kEarlyNewtonSteps);
      parameters = optimum.point.parameters;
      scale_ = optimum.point.scale;
      steps = optimum.steps;

      const double before = sums_.deviance;
      step_towards(optimum.point.solution, iteration == 1);
      if (control_.update_family) {
        control_.update_family(scale_);
        sums_ = rows_.at(coefficients());
      }
      const double change =
          std::fabs(sums_.deviance - before) / (scale_ / 10 + std::fabs(sums_.deviance));
      converged = settled && optimum.converged && change < control_.epsilon;
      if (!settled && iteration > 1 && change < std::max(kSettled, control_.epsilon)) {
        settled = true;
        parameters = starting_parameters();
      }
    }
    return finish_reweighted(parameters, iteration, steps, converged);
  }

 private:
  std::vector<double> coefficients() const {
    return penalty_.rotation().multiply(Trans::no, rotated_);
  }

  std::vector<double> starting_parameters() const {
    std::vector<double> parameters = control_.starting_parameters(dense::to_host(
        sums_.products.backend(), sums_.products.view().diagonal().segment(0, length(rotated_))));
    if (spec_.estimates_scale()) parameters.push_back(std::log(scale_));
    return parameters;
  }

  // Halves the step while it leaves the model's range or raises the penalised deviance. The
  // starting means belong to no coefficients, so the first step has nothing to be compared with.
  void step_towards(const Solution& solution, bool first) {
    const double objective = sums_.deviance + solution.roughness(0);
    const double slack = control_.epsilon * (scale_ / 10 + std::fabs(objective));
    double fraction = 1;
    for (int halving = 0; halving <= (first ? 0 : kMostHalvingsToValid); ++halving) {
      rotated_ = solution.rotated(fraction);
      sums_ = {};
      sums_ = rows_.at(coefficients());
      const bool lower = sums_.deviance + solution.roughness(fraction) <= objective + slack;
      if (std::isfinite(sums_.deviance) && (first || lower || halving >= kMostHalvingsToLower))
        return;
      fraction /= 2;
    }
    fail(Fault::numeric,
         "The fit left the range of means that the family allows. Try a link that cannot, such as "
         "the family's default.");
  }

  Fit finish_reweighted(const std::vector<double>& parameters, int iterations, int steps,
                        bool converged) {
    const WorkingModel model(sums_, penalty_, rotated_);
    const Reml reml(model, spec_);
    RemlOptimum optimum = reml.minimise(reml.at(parameters), 0);
    optimum.steps = steps;
    if (iterations == 1) rotated_ = optimum.point.solution.rotated();
    return finish(model, std::move(optimum), iterations, converged);
  }

  Fit finish(const WorkingModel& model, RemlOptimum optimum, int iterations, bool converged) const {
    Posterior posterior = summarise(sums_, penalty_, spec_, optimum);
    return {coefficients(), std::move(posterior), std::move(optimum),
            model.rank(),   iterations,           converged};
  }

  RowSource& rows_;
  const Penalty& penalty_;
  const RemlSpec& spec_;
  const FitControl& control_;
  std::vector<double> rotated_;
  double scale_;
  RowSums sums_;
};

}  // namespace

Fit fit(RowSource& rows, const Penalty& penalty, const RemlSpec& spec, const FitControl& control) {
  Fitter fitter(rows, penalty, spec, control);
  return control.linear ? fitter.fit_linear() : fitter.fit_reweighted();
}

}  // namespace gpublas::gam
