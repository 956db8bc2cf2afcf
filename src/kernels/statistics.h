// Steps of scale() and cor().
#pragma once

#include <array>

#include "kernels/cells.h"

namespace gpublas::kernels {

struct Standardise {
  Cells x;
  Cells centres;
  Cells spreads;
  Cells result;

  using Loaded = std::array<Cells::Raw, 3>;

  GPUBLAS_HD Loaded load(Index i, Index j) const {
    return {x.fetch(i, j), centres.fetch(j), spreads.fetch(j)};
  }
  GPUBLAS_HD void store(Index i, Index j, const Loaded& raw) const {
    result.set(i, j, (x.value(raw[0]) - centres.value(raw[1])) / spreads.value(raw[2]));
  }
};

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
