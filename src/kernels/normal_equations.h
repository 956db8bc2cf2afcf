// Element-wise steps on the p x p matrices of a penalised regression.
#pragma once

#include "core/types.h"

namespace gpublas::kernels {

// Moves one run of indices to the end.
struct RunLast {
  Index first = 0;
  Index size = 0;
  Index others = 0;  // how many indices are not in the run

  GPUBLAS_HD Index original(Index i) const {
    return i < first ? i : i < others ? i + size : i - others + first;
  }
  GPUBLAS_HD Index moved(Index i) const {
    return i < first ? i : i < first + size ? i - first + others : i - size;
  }
};

// scaled = D (a + diag(penalty)) D reordered, for the D = diag(scale) that gives it a unit
// diagonal. A scale of zero takes its coefficient out of the system.
struct Equilibrate {
  MatrixView<const double> a;
  const double* scale;
  double diagonal;
  RunLast order;
  MatrixView<double> scaled;

  GPUBLAS_HD void operator()(Index i, Index j) const {
    const Index row = order.original(i);
    const Index col = order.original(j);
    scaled(i, j) = i == j ? diagonal : scale[row] * a(row, col) * scale[col];
  }
};

// full = D x D in the original order, from the lower triangle of a symmetric x.
struct Unscale {
  MatrixView<const double> x;
  const double* scale;
  RunLast order;
  MatrixView<double> full;

  GPUBLAS_HD void operator()(Index i, Index j) const {
    const Index row = order.moved(i);
    const Index col = order.moved(j);
    full(i, j) = scale[i] * scale[j] * (row >= col ? x(row, col) : x(col, row));
  }
};

// upper = L' diag(size), from the lower triangle L, less its columns of small `squares`.
struct UpperFactor {
  MatrixView<const double> lower;
  const double* size;
  const double* squares;
  double least;
  MatrixView<double> upper;

  GPUBLAS_HD void operator()(Index i, Index j) const {
    upper(i, j) = i <= j && squares[i] > least ? lower(j, i) * size[j] : 0;
  }
};

// Element by element.
struct Multiply {
  MatrixView<const double> x;
  MatrixView<const double> y;
  MatrixView<double> product;

  GPUBLAS_HD void operator()(Index i, Index j) const { product(i, j) = x(i, j) * y(i, j); }
};

// sums += diag(x' y)
struct AddColumnProducts {
  MatrixView<const double> x;
  MatrixView<const double> y;
  double* sums;

  GPUBLAS_HD void operator()(Index j, Index /*unused*/) const {
    double sum = 0;
    for (Index i = 0; i < x.rows; ++i) sum += x(i, j) * y(i, j);
    sums[j] += sum;
  }
};

}  // namespace gpublas::kernels
