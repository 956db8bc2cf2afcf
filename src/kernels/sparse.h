// Building and searching the indices of sparse matrices.
#pragma once

#include <gpublas/sparse.h>

#include "kernels/cells.h"

namespace gpublas::kernels {

// The first place in [low, high) whose value is at least the target, or else `high`.
template <typename T>
GPUBLAS_HD Index first_at_least(const T* sorted, Index low, Index high, T target) {
  while (low < high) {
    const Index middle = low + (high - low) / 2;
    if (sorted[middle] < target) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

// Counts an index from 0. One that is not a whole number inside the extent becomes -1.
struct Rebase {
  Cells given;
  double base;
  double extent;
  int* indices;

  GPUBLAS_HD void operator()(Index i, Index /*unused*/) const {
    const double index = given(i) - base;
    const int whole = index >= 0 && index < extent ? static_cast<int>(index) : -1;
    indices[i] = whole == index ? whole : -1;
  }
};

// The sign of the step to each pair of indices from the one before.
struct CompareNeighbours {
  const int* major;
  const int* minor;
  int* signs;

  GPUBLAS_HD void operator()(Index i, Index /*unused*/) const {
    int step = i == 0 ? 1 : major[i] - major[i - 1];
    if (step == 0) step = minor[i] - minor[i - 1];
    signs[i] = step > 0 ? 1 : step < 0 ? -1 : 0;
  }
};

struct OffsetsOfRows {
  VectorView<const int> rows;
  int* offsets;

  GPUBLAS_HD void operator()(Index row, Index /*unused*/) const {
    offsets[row] = static_cast<int>(first_at_least(rows.data, 0, rows.size, static_cast<int>(row)));
  }
};

// An item is a run of entries, most of which need no search.
struct RowsOfOffsets {
  static constexpr Index kRun = 8;

  VectorView<const int> offsets;
  VectorView<int> rows;

  GPUBLAS_HD void operator()(Index item, Index /*unused*/) const {
    Index next = 0;
    for (Index k = item * kRun; k < (item + 1) * kRun && k < rows.size; ++k) {
      if (offsets[next] <= k) ++next;
      if (offsets[next] <= k) {
        next = first_at_least(offsets.data, next, offsets.size, static_cast<int>(k + 1));
      }
      rows[k] = static_cast<int>(next - 1);
    }
  }
};

// For a matrix made of another's rows, turns the row of each entry into the position, from 1, of
// the entry that it copies.
struct SourcesOfEntries {
  const int* offsets;
  const int* starts;  // in the other matrix
  int* places;

  GPUBLAS_HD void operator()(Index k, Index /*unused*/) const {
    const int row = places[k];
    places[k] = static_cast<int>(k - offsets[row] + starts[row] + 1);
  }
};

// The position from 1 of the entry at each row and column, which count from 1; NA if there is none.
struct FindEntries {
  CsrView<const double> pattern;  // the values are not read
  Cells rows;
  Cells cols;
  int* positions;

  GPUBLAS_HD void operator()(Index k, Index /*unused*/) const {
    positions[k] = INT_MIN;
    if (!(rows(k) >= 1 && rows(k) <= static_cast<double>(pattern.rows))) return;
    const Range row = pattern.row(static_cast<Index>(rows(k)) - 1);
    const int column = convert<int>(cols(k) - 1);
    const Index place = first_at_least(pattern.col_indices, row.first, row.stop, column);
    if (place < row.stop && pattern.col_indices[place] == column)
      positions[k] = static_cast<int>(place + 1);
  }
};

}  // namespace gpublas::kernels
