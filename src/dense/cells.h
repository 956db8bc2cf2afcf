// Arrays as the kernels of kernels/cells.h see them.
#pragma once

#include "core/array.h"
#include "dense/copy.h"
#include "kernels/cells.h"

namespace gpublas::dense {

inline kernels::Cells cells_of(const Array& x) {
  return {x.storage->data() + x.offset * element_bytes(x.type), x.type, 1, x.ld};
}

inline kernels::Cells constant(double value) { return {nullptr, DataType::float64, 0, 0, value}; }

// The same elements with other dimensions. They are copied only if there are gaps between them.
inline Array reshaped(const Array& x, int rank, Index rows, Index cols) {
  const Array packed = x.contiguous() ? x : clone(x, x.type);
  return {packed.storage, x.type, rank, rows, cols, packed.offset, std::max<Index>(rows, 1)};
}

inline Array flattened(const Array& x) { return reshaped(x, 1, x.size(), 1); }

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
