// Covariance matrices and degrees of freedom of a fitted model, in the model's coefficients.
#pragma once

#include <vector>

#include "gam/criterion.h"

namespace gpublas::gam {

// With A = X'WX, P the inverse of A + S, and F = P A.
struct Posterior {
  std::vector<double> edf;     // diag(F)
  std::vector<double> edf1;    // diag(2 F - F F)
  double scale = 0;            // the known one, or rss / (n - sum(edf))
  Matrix<double> bayesian;     // P scale
  Matrix<double> frequentist;  // F P scale
  Matrix<double> root;         // upper triangular, with root' root = A
  HostMatrix sensitivity;      // of the coefficients to each free log smoothing parameter
};

// Of a trial that has been differentiated, in the free log smoothing parameters.
HostMatrix coefficient_slopes(const Penalty& penalty, const Trial& trial);

Posterior summarise(const RowSums& sums, const Penalty& penalty, const CriterionSpec& spec,
                    const Trial& optimum);

}  // namespace gpublas::gam
