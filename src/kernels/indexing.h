// Reading and writing by position. Positions count from 1; any outside the source give NA.
#pragma once

#include "kernels/cells.h"

namespace gpublas::kernels {

struct Selection {
  Cells rows;
  Cells cols;
  Index height;  // of the matrix that they select from
  Index width;

  // Calls action(row, col), counted from 0, if (i, j) selects an element.
  template <typename Action>
  GPUBLAS_HD void visit(Index i, Index j, Action action) const {
    const double row = rows(i);
    const double col = cols(j);
    if (row >= 1 && row <= static_cast<double>(height) && col >= 1 &&
        col <= static_cast<double>(width)) {
      action(static_cast<Index>(row) - 1, static_cast<Index>(col) - 1);
    }
  }
};

struct Gather {
  Selection selection;
  Cells source;
  Cells result;

  GPUBLAS_HD void operator()(Index i, Index j) const {
    double value = missing();
    selection.visit(i, j, [&](Index row, Index col) { value = source(row, col); });
    result.set(i, j, value);
  }
};

// No element may be selected twice.
struct Scatter {
  Selection selection;
  Cells values;
  Cells target;

  GPUBLAS_HD void operator()(Index i, Index j) const {
    selection.visit(i, j, [&](Index row, Index col) { target.set(row, col, values(i, j)); });
  }
};

// Finds where a segment of a mask is TRUE, or NA if those are kept. Without `positions`, it writes
// how many there are to `counts`. With them, `counts` holds the running totals of that.
struct Compact {
  const int* mask;
  Index length;
  Index span;
  bool keeps_missing;
  double* counts;
  Cells positions;

  GPUBLAS_HD void operator()(Index k, Index /*unused*/) const {
    const Index end = (k + 1) * span < length ? (k + 1) * span : length;
    const int least = keeps_missing ? INT_MIN : 0;
    if (positions.data == nullptr) {
      int count = 0;
      for (Index i = k * span; i < end; ++i) count += mask[i] != 0 && mask[i] >= least ? 1 : 0;
      counts[k] = count;
      return;
    }
    // Each element is written to the next place, which only those that are kept then leave.
    Index next = k == 0 ? 0 : static_cast<Index>(counts[k - 1]);
    const auto last = static_cast<Index>(counts[k]);
    for (Index i = k * span; next < last; ++i) {
      positions.set(next, 0, is_missing(mask[i]) ? missing() : static_cast<double>(i + 1));
      next += static_cast<Index>(mask[i] != 0) & static_cast<Index>(mask[i] >= least);
    }
  }
};

// Keeps one triangle of x, or of its transpose, and zeros the rest.
struct Triangle {
  Cells x;
  Part part;
  Cells result;

  GPUBLAS_HD void operator()(Index i, Index j) const {
    result.set(i, j, contains(part, i, j) ? x(i, j) : 0);
  }
};

}  // namespace gpublas::kernels
