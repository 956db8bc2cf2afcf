// Element-wise steps on the p x p matrices of a penalised regression.
#pragma once

#include "core/types.h"

namespace gpublas::kernels {

// scaled = D (a + diag(penalty)) D, for the D = diag(scale) that gives it a unit diagonal. A scale
// of zero takes its coefficient out of the system.
struct Equilibrate {
  MatrixView<const double> a;
  const double* scale;
  double diagonal;
  MatrixView<double> scaled;

  GPUBLAS_HD void operator()(Index i, Index j) const {
    scaled(i, j) = i == j ? diagonal : scale[i] * a(i, j) * scale[j];
  }
};

// full = D x D, from the lower triangle of a symmetric x.
struct Unscale {
  MatrixView<const double> x;
  const double* scale;
  MatrixView<double> full;

  GPUBLAS_HD void operator()(Index i, Index j) const {
    full(i, j) = scale[i] * scale[j] * (i >= j ? x(i, j) : x(j, i));
  }
};

// upper = L' diag(size), from the lower triangle L.
struct UpperFactor {
  MatrixView<const double> lower;
  const double* size;
  MatrixView<double> upper;

  GPUBLAS_HD void operator()(Index i, Index j) const {
    upper(i, j) = i <= j ? lower(j, i) * size[j] : 0;
  }
};

// Element by element.
struct Multiply {
  MatrixView<const double> x;
  MatrixView<const double> y;
  MatrixView<double> product;

  GPUBLAS_HD void operator()(Index i, Index j) const { product(i, j) = x(i, j) * y(i, j); }
};

// edf = diag(2 F - F F)
struct AlternativeEdf {
  MatrixView<const double> f;
  double* edf;

  GPUBLAS_HD void operator()(Index i, Index /*unused*/) const {
    double sum = 0;
    for (Index k = 0; k < f.cols; ++k) sum += f(i, k) * f(k, i);
    edf[i] = 2 * f(i, i) - sum;
  }
};

}  // namespace gpublas::kernels
