// Penalised iteratively reweighted least squares, with the smoothing parameters chosen by REML on
// each working model.
#pragma once

#include <functional>
#include <vector>

#include "gam/posterior.h"

namespace gpublas::gam {

struct FitControl {
  bool linear = false;  // the working model is the model itself
  double epsilon = 0;   // for the relative change in deviance
  int most_iterations = 0;
  double starting_scale = 0;
  // The free log smoothing parameters to start a search from, given the diagonal of X'WX.
  std::function<std::vector<double>(const std::vector<double>&)> starting_parameters;
  // If given, estimates the family's own parameters at the means of the last pass and this scale.
  std::function<void(double)> update_family;
};

struct Fit {
  std::vector<double> coefficients;
  Posterior posterior;
  RemlOptimum reml;
  Index rank = 0;
  int iterations = 0;
  bool converged = false;
};

Fit fit(RowSource& rows, const Penalty& penalty, const RemlSpec& spec, const FitControl& control);

}  // namespace gpublas::gam
