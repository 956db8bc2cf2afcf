// Kernels that apply R's operators and mathematical functions.
#pragma once

#include <gpublas/internal/functions.h>

#include <array>

#include "kernels/cells.h"

namespace gpublas::kernels {

template <typename Function>
struct Elementwise {
  Function function;
  Cells x;
  Cells y;
  Cells result;

  using Loaded = std::array<Cells::Raw, 2>;

  GPUBLAS_HD Loaded load(Index i, Index j) const { return {x.fetch(i, j), y.fetch(i, j)}; }
  GPUBLAS_HD void store(Index i, Index j, const Loaded& raw) const {
    result.set(i, j, apply(function, x.value(raw[0]), y.value(raw[1])));
  }
};

// A missing test gives NA, unless it counts as FALSE.
struct Choose {
  Cells test;
  Cells yes;
  Cells no;
  bool missing_is_false;
  Cells result;

  using Loaded = std::array<Cells::Raw, 3>;

  GPUBLAS_HD Loaded load(Index i, Index j) const {
    return {test.fetch(i, j), yes.fetch(i, j), no.fetch(i, j)};
  }
  GPUBLAS_HD void store(Index i, Index j, const Loaded& raw) const {
    const double truth = test.value(raw[0]);
    result.set(i, j,
               choose(missing_is_false && std::isnan(truth) ? 0 : truth, yes.value(raw[1]),
                      no.value(raw[2])));
  }
};

// Item (i, k) is a run of columns in row i of the result, which share an element of x.
struct Kronecker {
  static constexpr Index kRun = 16;

  Cheap function;
  Cells x;
  Cells y;
  Index y_rows;
  Index y_cols;
  Cells result;

  GPUBLAS_HD void operator()(Index i, Index k) const {
    const Index runs = (y_cols + kRun - 1) / kRun;
    const Index row = i / y_rows;
    const Index col = k / runs;
    const Index first = (k - col * runs) * kRun;
    const Index end = first + kRun < y_cols ? first + kRun : y_cols;
    const double left = x(row, col);
    for (Index j = first; j < end; ++j) {
      result.set(i, col * y_cols + j, apply(function, left, y(i - row * y_rows, j)));
    }
  }
};

}  // namespace gpublas::kernels
