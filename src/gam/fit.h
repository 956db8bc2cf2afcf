// Penalised iteratively reweighted least squares. The smoothing parameters are chosen on each
// working model, and the family's own parameters at each model's means.
#pragma once

#include <functional>
#include <vector>

#include "gam/posterior.h"

namespace gpublas::gam {

struct FitControl {
  bool linear = false;      // the working model is the model itself
  bool correlated = false;  // the working model does not approximate the deviance
  double epsilon = 0;       // for the relative change in deviance
  int most_iterations = 0;
  double starting_scale = 0;
  // Rotated coefficients to start from, in place of the family's starting means; or none.
  std::vector<double> start;
  // Rotated coefficients to start again from, if those means lead out of range; or none.
  std::vector<double> fallback;
  // The free log smoothing parameters to start a search from, given the diagonal of X'WX.
  std::function<std::vector<double>(const std::vector<double>&)> starting_parameters;
  // Called often, with the iteration and the latest deviance.
  std::function<void(int, double)> report;
  // The same rows, to go on to the model's own criterion; see gam/outer.h.
  CurvedRows* outer = nullptr;
};

// Of the criterion. Any of the family's parameters come last.
struct Optimum {
  std::vector<double> parameters;
  Derivatives derivatives;
  double scale = 0;
  double score = 0;
  double prior_part = 0;
  int steps = 0;
};

struct Fit {
  std::vector<double> coefficients;
  Posterior posterior;
  Optimum optimum;
  Index rank = 0;
  int iterations = 0;
  bool converged = false;
};

Fit fit(RowSource& rows, Family& family, const Penalty& penalty, const CriterionSpec& spec,
        const FitControl& control);

// The deviance at eta = offset + level, for the level given or else the best one.
double null_deviance(RowSource& rows, std::optional<double> level);

}  // namespace gpublas::gam
