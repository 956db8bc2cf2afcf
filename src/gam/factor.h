// The Cholesky factor of H = A + diag(penalty), scaled to a unit diagonal.
#pragma once

#include <optional>
#include <vector>

#include "core/buffer.h"
#include "kernels/normal_equations.h"

namespace gpublas::gam {

// Coefficients whose block of A is diagonal, as that of a random effect is.
struct DiagonalRun {
  Index first = 0;
  Index size = 0;
};

// With the run last, the scaled H is [C B'; B I]. Only C - B'B = L L' needs a factorisation.
class Factor {
 public:
  // The `held` coefficients are left out. Nothing if H is not positive definite.
  static std::optional<Factor> of(Backend& backend, MatrixView<const double> a,
                                  const std::vector<double>& penalty,
                                  const std::vector<Index>& held, DiagonalRun run);

  Backend& backend() const { return panel_.backend(); }
  double log_det() const;
  std::vector<double> solve(const std::vector<double>& b) const;
  Matrix<double> inverse() const;

 private:
  MatrixView<double> lower() const { return panel_.view().row_range(0, order_.others); }
  MatrixView<double> border() const { return panel_.view().row_range(order_.others, order_.size); }

  kernels::RunLast order_;
  std::vector<double> scale_;
  Matrix<double> panel_;  // L above B
};

}  // namespace gpublas::gam
