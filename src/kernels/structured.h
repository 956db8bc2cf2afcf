// The stored part of a column, which is contiguous in all of BLAS's storage schemes.
#pragma once

#include <algorithm>

#include "core/blas.h"

namespace gpublas::kernels {

// Element (i, j) is values[i], for i in [first, end).
template <typename T>
struct Column {
  T* values;
  Index first;
  Index end;

  GPUBLAS_HD bool has(Index i) const { return i >= first && i < end; }
  GPUBLAS_HD Column within(Index low, Index high) const {
    return {values, std::max(first, low), std::min(end, high)};
  }
};

template <typename T>
GPUBLAS_HD Column<T> column(const Structured<T>& a, Index j) {
  Index origin = j * a.ld;
  if (a.packing == Packing::band) origin += a.above - j;
  if (a.packing == Packing::packed) {
    origin = a.uplo == Uplo::upper ? j * (j + 1) / 2 : j * (2 * a.rows - j - 1) / 2;
  }
  return {a.data + origin, std::max<Index>(0, j - a.above), std::min(a.rows, j + a.below + 1)};
}

// The stored part of a triangle's column j, without the diagonal.
template <typename T>
GPUBLAS_HD Column<T> off_diagonal(const Structured<T>& a, Index j) {
  return a.uplo == Uplo::upper ? column(a, j).within(0, j) : column(a, j).within(j + 1, a.rows);
}

// The most elements in a column.
template <typename T>
Index height(const Structured<T>& a) {
  return std::min(a.rows, a.below + a.above + 1);
}

}  // namespace gpublas::kernels
