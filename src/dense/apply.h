// Element-wise arithmetic on vectors, for algorithms.
#pragma once

#include "dense/cells.h"
#include "kernels/catalogue.h"

namespace gpublas::dense {

// The function of an array without gaps, and of y.
inline Array applied(const Array& x, kernels::Cheap function, const kernels::Cells& y = constant(0),
                     DataType type = DataType::float64) {
  Array result = Array::allocate(x.backend(), type, x.rank, x.rows, x.cols);
  x.backend().for_each(
      x.size(), 1,
      kernels::Elementwise<kernels::Cheap>{function, cells_of(x), y, cells_of(result)});
  return result;
}

// The integers first, first + 1, ...
inline Array sequence(Backend& backend, Index first, Index count) {
  Array result = Array::vector(backend, DataType::integer, count);
  backend.for_each(count, 1,
                   kernels::Elementwise<kernels::Cheap>{kernels::Cheap::add, counting(first),
                                                        constant(0), cells_of(result)});
  return result;
}

}  // namespace gpublas::dense
