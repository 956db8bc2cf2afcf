// Arrays as the kernels of kernels/cells.h see them.
#pragma once

#include "core/array.h"
#include "dense/copy.h"
#include "kernels/cells.h"

namespace gpublas::dense {

inline kernels::Cells cells_of(const Array& x) { return {x.first_byte(), x.type, 1, x.ld}; }

inline kernels::Cells constant(double value) { return {nullptr, DataType::float64, 0, 0, value}; }

// first, first + step, ...
inline kernels::Cells counting(Index first, Index step = 1) {
  return {nullptr, DataType::float64, step, 0, static_cast<double>(first)};
}

// A vector without gaps as every row of a matrix.
inline kernels::Cells along_rows(const Array& x) { return {x.first_byte(), x.type, 0, 1}; }

// The same elements with other dimensions. They are copied only if there are gaps between them.
inline Array reshaped(const Array& x, int rank, Index rows, Index cols) {
  const Array packed = x.contiguous() ? x : clone(x, x.type);
  return {packed.storage, x.type, rank, rows, cols, packed.offset, std::max<Index>(rows, 1)};
}

inline Array flattened(const Array& x) { return reshaped(x, 1, x.size(), 1); }

// One row that shares the storage of x.
inline Array diagonal_view(const Array& x) {
  return {x.storage, x.type, 2, 1, std::min(x.rows, x.cols), x.offset, x.ld + 1};
}

inline Array diagonal(const Array& x) { return flattened(clone(diagonal_view(x), x.type)); }

// The elements of x in their order, repeated to fill a matrix with this many rows. x has no gaps,
// unless it has those rows itself.
inline kernels::Cells recycled(const Array& x, Index rows, Index cols) {
  kernels::Cells cells = cells_of(x);
  if (x.size() == 1) {
    cells.down = cells.across = 0;
  } else if (x.size() == rows && x.contiguous()) {
    cells.across = 0;
  } else if (x.rows != rows || x.cols != cols) {
    cells.across = rows;
    cells.period = x.size() < rows * cols ? x.size() : 0;
  }
  return cells;
}

}  // namespace gpublas::dense
