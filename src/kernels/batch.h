// Algebra on many small matrices, which stand side by side as the columns of one.
#pragma once

#include <cmath>

#include "kernels/cells.h"

namespace gpublas::kernels {

// An operand whose step is zero is the same for the whole batch.
struct BatchProduct {
  Cells a;
  Cells b;
  Index a_step;  // in columns
  Index b_step;
  Index depth;
  Index width;  // of each result
  Cells result;

  GPUBLAS_HD void operator()(Index i, Index column) const {
    const Index item = column / width;
    const Index j = column - item * width + item * b_step;
    double sum = 0;
    for (Index k = 0; k < depth; ++k) sum += a(i, item * a_step + k) * b(k, j);
    result.set(i, column, sum);
  }
};

// Overwrites each matrix with its upper factor. Its status is 0, or the minor that is not positive.
struct BatchCholesky {
  MatrixView<double> all;
  double* statuses;

  GPUBLAS_HD void operator()(Index item, Index /*unused*/) const {
    const MatrixView<double> a = all.col_range(item * all.rows, all.rows);
    statuses[item] = 0;
    for (Index j = 0; j < a.rows; ++j) {
      for (Index i = 0; i < a.rows; ++i) {
        double rest = i > j ? 0 : a(i, j);
        for (Index k = 0; k < i && i <= j; ++k) rest -= a(k, i) * a(k, j);
        if (i == j && !(rest > 0)) {
          statuses[item] = static_cast<double>(j + 1);
          return;
        }
        a(i, j) = i == j ? std::sqrt(rest) : i < j ? rest / a(i, i) : 0;
      }
    }
  }
};

// Gauss-Jordan elimination with row pivoting. It overwrites each b with the solution, and writes
// the reciprocal condition number of each a, which it destroys.
struct BatchSolve {
  MatrixView<double> all_a;
  MatrixView<double> all_inverses;
  MatrixView<double> all_b;
  Index width;  // of each b
  double* conditions;

  GPUBLAS_HD static double norm(MatrixView<double> x) {
    double largest = 0;
    for (Index j = 0; j < x.cols; ++j) {
      double sum = 0;
      for (Index i = 0; i < x.rows; ++i) sum += std::fabs(x(i, j));
      if (sum > largest || std::isnan(sum)) largest = sum;
    }
    return largest;
  }

  // Column k of `a` holds the multipliers, with its rows not yet swapped.
  GPUBLAS_HD static void eliminate(MatrixView<double> a, Index k, Index pivot,
                                   MatrixView<double> x) {
    for (Index j = 0; j < x.cols; ++j) {
      const double leading = x(pivot, j) / a(pivot, k);
      for (Index i = 0; i < x.rows; ++i) x(i, j) -= a(i, k) * leading;
      x(pivot, j) = x(k, j);
      x(k, j) = leading;
    }
  }

  GPUBLAS_HD void operator()(Index item, Index /*unused*/) const {
    const Index n = all_a.rows;
    const MatrixView<double> a = all_a.col_range(item * n, n);
    const MatrixView<double> inverse = all_inverses.col_range(item * n, n);
    const double size = norm(a);
    for (Index k = 0; k < n * n; ++k) inverse.data[k] = k % (n + 1) == 0 ? 1 : 0;
    conditions[item] = 0;
    for (Index k = 0; k < n; ++k) {
      Index pivot = k;
      for (Index i = k + 1; i < n; ++i)
        pivot = std::fabs(a(i, k)) > std::fabs(a(pivot, k)) ? i : pivot;
      if (a(pivot, k) == 0) return;
      eliminate(a, k, pivot, a.col_range(k + 1, n - k - 1));
      eliminate(a, k, pivot, inverse);
      eliminate(a, k, pivot, all_b.col_range(item * width, width));
    }
    conditions[item] = 1 / (size * norm(inverse));
  }
};

}  // namespace gpublas::kernels
