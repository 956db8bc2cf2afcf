// Whitening for errors that follow a first-order autoregression, a block of rows at a time. A block
// has one column for each row, and whatever is `carried` belongs to the row before the first.
#pragma once

#include <cmath>

#include "core/types.h"

namespace gpublas::kernels {

// A whitened row is `own` times the row plus `lagged` times the one before it.
struct SerialFactors {
  double rho;
  const int* starts;  // not zero where a series starts
  const double* weights;
  const double* carried_weight;
  double* own;
  double* lagged;

  GPUBLAS_HD void operator()(Index row, Index /*unused*/) const {
    const double stretch = starts[row] != 0 ? 1 : 1 / std::sqrt(1 - rho * rho);
    const double before = row == 0 ? *carried_weight : weights[row - 1];
    own[row] = stretch * std::sqrt(weights[row]);
    lagged[row] = starts[row] != 0 ? 0 : -rho * stretch * std::sqrt(before);
  }
};

// Writes the two parts of the whitened rows, or their sum if `lagged_part` is null.
struct Whiten {
  const double* own;
  const double* lagged;
  MatrixView<const double> values;
  const double* carried;
  MatrixView<double> own_part;
  MatrixView<double> lagged_part;

  GPUBLAS_HD void operator()(Index v, Index row) const {
    const double before = lagged[row] * (row == 0 ? carried[v] : values(v, row - 1));
    const bool apart = lagged_part.data != nullptr;
    own_part(v, row) = own[row] * values(v, row) + (apart ? 0 : before);
    if (apart) lagged_part(v, row) = before;
  }
};

// In the symmetric `doubled`, every column from `dense` on has its lagged part `shift` further on.
struct FoldLagged {
  MatrixView<const double> doubled;
  Index dense;
  Index shift;
  MatrixView<double> folded;

  GPUBLAS_HD double both_rows(Index i, Index j) const {
    return doubled(i, j) + (i < dense ? 0 : doubled(i + shift, j));
  }
  GPUBLAS_HD void operator()(Index i, Index j) const {
    folded(i, j) = both_rows(i, j) + (j < dense ? 0 : both_rows(i, j + shift));
  }
};

}  // namespace gpublas::kernels
