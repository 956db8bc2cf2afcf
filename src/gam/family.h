// The family seam: all that a fit asks of a response distribution, for a block of rows at a time.
#pragma once

#include "kernels/family.h"

namespace gpublas::gam {

using kernels::Observations;

// Arrays are in back-end memory and start at the block's first row.
class Family {
 public:
  virtual ~Family() = default;

  virtual void start(const Observations& rows, double* eta) = 0;

  // Writes the expected weights and the working residuals (y - mu) / mu'. Returns the deviance,
  // which is not finite if eta is outside the model's range.
  virtual double linearise(const Observations& rows, const double* eta, double* weights,
                           VectorView<double> residuals) = 0;

  // Writes the means and the deviance residuals. Returns the log likelihood, less any part that
  // the caller adds because it depends on the scale.
  virtual double describe(const Observations& rows, const double* eta, double* means,
                          double* residuals) = 0;
};

class CompiledFamily final : public Family {
 public:
  CompiledFamily(Backend& backend, kernels::ExponentialFamily family)
      : backend_(backend), family_(family) {}

  void start(const Observations& rows, double* eta) override;
  double linearise(const Observations& rows, const double* eta, double* weights,
                   VectorView<double> residuals) override;
  double describe(const Observations& rows, const double* eta, double* means,
                  double* residuals) override;

 private:
  Backend& backend_;
  kernels::ExponentialFamily family_;
};

}  // namespace gpublas::gam
