// The restricted likelihood of a working model, and Newton's method on it.
#pragma once

#include <vector>

#include "gam/working_model.h"

namespace gpublas::gam {

// The parameters are the free log smoothing parameters, then the log scale if that is estimated.
struct RemlSpec {
  HostMatrix links;  // log lambda = links * free parameters + offsets
  std::vector<double> offsets;
  double observations = 0;
  double scale = 0;  // zero if it is estimated
  double gamma = 1;  // the data count as observations / gamma

  bool estimates_scale() const { return scale == 0; }
};

struct RemlPoint {
  std::vector<double> parameters;
  Solution solution;
  double scale = 0;
  double value = 0;
  double prior_part = 0;  // the value without the likelihood of the data
};

struct RemlOptimum {
  RemlPoint point;
  Sensitivity sensitivity;
  Derivatives derivatives;
  int steps = 0;
  bool converged = false;
};

class Reml {
 public:
  Reml(const WorkingModel& model, const RemlSpec& spec) : model_(model), spec_(spec) {}

  // An error if the working model cannot be solved there.
  RemlPoint at(const std::vector<double>& parameters) const;

  // With no steps allowed, this only differentiates.
  RemlOptimum minimise(RemlPoint start, int most_steps) const;

 private:
  std::optional<RemlPoint> try_at(const std::vector<double>& parameters) const;
  RemlOptimum differentiate(RemlPoint point) const;
  std::optional<RemlPoint> descend(const RemlPoint& from, std::vector<double> step) const;

  const WorkingModel& model_;
  const RemlSpec& spec_;
};

}  // namespace gpublas::gam
