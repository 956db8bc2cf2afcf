// The penalised least-squares problem of one reweighting step, in rotated coefficients.
#pragma once

#include <optional>
#include <vector>

#include "gam/factor.h"
#include "gam/penalty.h"
#include "gam/row_source.h"

namespace gpublas::gam {

// With H = X'WX + S. Members are in the penalty's frame unless they say otherwise.
struct Solution {
  PenaltyState penalty;
  Factor factor;
  std::vector<double> origin;
  std::vector<double> coefficients;
  double rss = 0;
  double decrement = 0;      // of the penalised rss, from the origin
  double log_det_ratio = 0;  // log|H| - log|S|

  // From the frame to the model's coefficients: columns, or a covariance.
  Matrix<double> in_model(const Penalty& from, MatrixView<const double> columns) const;
  Matrix<double> covariance_in_model(const Penalty& from, MatrixView<const double> v) const;

  // The penalty at this fraction of the way from the origin to the solution.
  double roughness(double fraction = 1) const;
  std::vector<double> rotated(double fraction = 1) const;
};

class WorkingModel {
 public:
  // `sums` were taken at the rotated coefficients `origin`. Solving for the step from there keeps
  // the residual sum of squares accurate when the response is far from zero. A `base` takes the
  // place of the sum of squares at the origin.
  WorkingModel(const RowSums& sums, const Penalty& penalty, std::vector<double> origin,
               std::optional<double> base = {});

  Index rank() const { return length(origin_) - length(aliased_); }
  Index null_dimension() const { return length(penalty_.unpenalised()) - length(aliased_); }
  double origin_rss() const { return origin_rss_; }

  // Nothing if rounding has made H indefinite.
  std::optional<Solution> solve(const std::vector<double>& log_lambda) const {
    return solve_without(aliased_, log_lambda);
  }
  // With the unpenalised coefficients held at the origin.
  std::optional<Solution> solve_penalised(const std::vector<double>& log_lambda) const {
    return solve_without(penalty_.unpenalised(), log_lambda);
  }

 private:
  std::vector<Index> find_aliased() const;
  std::optional<Solution> solve_without(const std::vector<Index>& held,
                                        const std::vector<double>& log_lambda) const;

  Backend& backend_;
  const Penalty& penalty_;
  std::vector<double> origin_;
  Matrix<double> information_;  // X'WX
  std::vector<double> score_;   // X'Wr
  double origin_rss_ = 0;       // r'Wr
  double least_rss_ = 0;
  std::vector<Index> aliased_;  // these stay at the origin
};

}  // namespace gpublas::gam
