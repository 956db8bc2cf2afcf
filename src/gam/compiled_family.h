// The families of kernels/distribution.h.
#pragma once

#include "gam/family.h"

namespace gpublas::gam {

// A parameter of the distribution is theta itself, lower + exp(theta), or a logistic function
// between both bounds, according to which of them are finite. An ordered family's are the gaps
// between its cuts, of which the first is at -1.
struct FamilySpec {
  kernels::Distribution distribution;
  kernels::Link link;
  double smallest_start = 0;
  std::vector<double> theta;
  std::vector<double> lower;
  std::vector<double> upper;
  bool estimated = false;
  bool quasi = false;
};

class CompiledFamily final : public Family {
 public:
  CompiledFamily(Backend& backend, FamilySpec spec);

  std::vector<double> parameters() const override;
  void set_parameters(const std::vector<double>& theta) override;
  void start(const Observations& rows, double* eta) override;
  double linearise(const Observations& rows, const double* eta, double* weights,
                   VectorView<double> residuals) override;
  bool is_canonical() const override;
  void curvature(const Observations& rows, const double* eta, Slopes slopes,
                 MatrixView<double> out) override;
  void add_loss(const Observations& rows, const double* eta, double scale, Loss& loss) override;
  Likelihood describe(const Observations& rows, const double* eta, double scale, double* means,
                      double* residuals) override;

 private:
  bool is_ordered() const { return spec_.distribution == kernels::Distribution::ordered; }
  kernels::Jet bounded(Index k) const;
  kernels::ResponseModel model() const {
    return {spec_.distribution, spec_.link, values_.data(), spec_.quasi};
  }

  Backend& backend_;
  FamilySpec spec_;
  Buffer<double> values_;  // the parameters as the kernels take them
  HostMatrix enters_;      // 1 where a bounded parameter is added to one of those
};

}  // namespace gpublas::gam
