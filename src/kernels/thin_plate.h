// The functions that span a thin plate spline.
#pragma once

#include <cmath>

#include "core/types.h"

namespace gpublas::kernels {

// values(i, row) is the radial function of knot i, up to a constant, and then the monomials. Each
// matrix has one column for each point.
struct ThinPlateValues {
  MatrixView<const double> points;
  MatrixView<const double> knots;
  MatrixView<const double> exponents;
  int power;  // of the distance, which is times its logarithm if the power is even
  MatrixView<double> values;

  GPUBLAS_HD void operator()(Index i, Index row) const {
    values(i, row) = i < knots.cols ? radial(i, row) : monomial(i - knots.cols, row);
  }

  GPUBLAS_HD double radial(Index knot, Index row) const {
    double square = 0;
    for (Index k = 0; k < knots.rows; ++k) {
      const double gap = points(k, row) - knots(k, knot);
      square += gap * gap;
    }
    if (square == 0) return 0;
    double value = power % 2 == 0 ? std::log(square) / 2 : std::sqrt(square);
    for (int left = power; left > 1; left -= 2) value *= square;
    return value;
  }

  GPUBLAS_HD double monomial(Index number, Index row) const {
    double value = 1;
    for (Index k = 0; k < exponents.rows; ++k) {
      for (int left = static_cast<int>(exponents(k, number)); left > 0; --left) {
        value *= points(k, row);
      }
    }
    return value;
  }
};

// to = from - shift
struct Centre {
  const double* from;
  double shift;
  VectorView<double> to;

  GPUBLAS_HD void operator()(Index i, Index /*unused*/) const { to[i] = from[i] - shift; }
};

}  // namespace gpublas::kernels
