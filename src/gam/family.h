// The family seam: all that a fit asks of a response distribution, for a block of rows at a time.
#pragma once

#include <vector>

#include "gam/newton.h"
#include "kernels/family.h"

namespace gpublas::gam {

using kernels::Observations;

struct Likelihood {
  double log_likelihood = 0;      // less any part that the caller adds from the deviance and scale
  double saturated_deviance = 0;  // what linearise() would return for a saturated model
};

// Minus the log likelihood, as a function of the family's parameters and then the log scale.
struct Loss {
  std::vector<double> parameters;
  double value = 0;
  Derivatives derivatives;
};

// What Family::curvature() writes for each row.
struct Slopes {
  enum class Of {
    observed,  // the observed weight, and its slope in eta
    expected,  // the same for the expected weight of a family without parameters
    parameter  // the slopes in it of the observed weight, and of the weight times the residual
  };

  Of of;
  Index parameter = 0;
};

// Arrays are in back-end memory and start at the block's first row.
class Family {
 public:
  virtual ~Family() = default;

  // Those that are estimated, on an unbounded scale.
  virtual std::vector<double> parameters() const = 0;
  virtual void set_parameters(const std::vector<double>& theta) = 0;

  virtual void start(const Observations& rows, double* eta) = 0;

  // Writes the expected weights and the working residuals. Returns the deviance, which is not
  // finite if eta is outside the model's range.
  virtual double linearise(const Observations& rows, const double* eta, double* weights,
                           VectorView<double> residuals) = 0;

  // Whether the observed weights are the expected ones.
  virtual bool is_canonical() const = 0;

  virtual void curvature(const Observations& rows, const double* eta, Slopes slopes,
                         MatrixView<double> out) = 0;

  virtual void add_loss(const Observations& rows, const double* eta, double scale, Loss& loss) = 0;

  // Writes the means and the deviance residuals.
  virtual Likelihood describe(const Observations& rows, const double* eta, double scale,
                              double* means, double* residuals) = 0;
};

}  // namespace gpublas::gam
