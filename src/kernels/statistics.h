// Steps of scale() and cor().
#pragma once

#include "kernels/elementwise.h"

namespace gpublas::kernels {

struct StandardScore {
  GPUBLAS_HD double operator()(double x, double centre, double spread) const {
    return (x - centre) / spread;
  }
};
using Standardise = Ternary<StandardScore>;

// From centred cross-products, and the sums of squares of their rows' and columns' variables.
struct Correlate {
  Cells products;
  Cells row_squares;
  Cells col_squares;
  bool unit_diagonal;
  Cells result;

  GPUBLAS_HD void operator()(Index i, Index j) const {
    const double size = std::sqrt(row_squares(i)) * std::sqrt(col_squares(j));
    const double r = size == 0 ? missing() : products(i, j) / size;
    result.set(i, j, (unit_diagonal && i == j) || r > 1 ? 1 : r < -1 ? -1 : r);
  }
};

}  // namespace gpublas::kernels
