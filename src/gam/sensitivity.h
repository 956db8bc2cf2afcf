// How a solution, and the parts of a criterion, change with the log smoothing parameters.
#pragma once

#include <vector>

#include "gam/working_model.h"

namespace gpublas::gam {

// P diag(penalty) P
Matrix<double> through_penalty(Backend& backend, MatrixView<const double> p,
                               std::vector<double> penalty);
// P less that, which is P A P if P is the inverse of A + diag(penalty).
Matrix<double> less_penalised(Backend& backend, MatrixView<const double> p,
                              std::vector<double> penalty);

class Sensitivity {
 public:
  explicit Sensitivity(const Solution& solution);

  // These two are in the penalty's frame.
  const Matrix<double>& inverse() const { return inverse_; }  // of H
  const Matrix<double>& coefficient_slopes() const { return slopes_; }

  // The degrees of freedom that the penalty takes away.
  double shrinkage() const;

  Derivatives penalised_rss() const;
  Derivatives rss() const;
  Derivatives log_det_ratio() const;
  Derivatives edf() const;

 private:
  MatrixView<const double> along_directions() const;
  Index count() const { return length(shares_); }
  // Entry (i, j) is the sum over k of w_i[k] factors[k] x(k, j).
  HostMatrix against_shares(const std::vector<double>& factors, const HostMatrix& x) const;
  // The gradient tr(x S_j), and the Hessian diag(gradient) - factor tr(P S_i x S_j).
  Derivatives traces(MatrixView<const double> x, double factor) const;

  Backend* backend_;
  std::vector<PenaltyState::Share> shares_;
  Derivatives log_det_penalty_;
  Matrix<double> inverse_;
  Matrix<double> slopes_;
  // The rest are along the penalty's directions, where S_j = diag(w_j).
  Matrix<double> framed_inverse_;  // empty if the directions are the coefficients
  std::vector<double> beta_;
  std::vector<double> total_;  // of the w_j
  HostMatrix weights_;         // the w_j
  HostMatrix moves_;           // b_j = d beta / d rho_j
};

}  // namespace gpublas::gam
