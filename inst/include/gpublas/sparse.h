// Plain views of sparse data, usable in host and device code. A view owns nothing. Indices count
// from 0, and increase within each compressed row or column. `nnz` counts the stored values.
#pragma once

#include "base.h"

namespace gpublas {

// The positions from `first` up to, but without, `stop`: for (Index k : a.row(i)) ...
struct Range {
  struct Position {
    Index k;

    GPUBLAS_HD Index operator*() const { return k; }
    GPUBLAS_HD void operator++() { ++k; }
    GPUBLAS_HD bool operator!=(Position other) const { return k != other.k; }
  };

  Index first;
  Index stop;

  GPUBLAS_HD Index size() const { return stop - first; }
  GPUBLAS_HD Position begin() const { return {first}; }
  GPUBLAS_HD Position end() const { return {stop}; }
};

template <typename T>
struct SparseVectorView {
  const int* indices;
  T* values;
  Index size;
  Index nnz;
};

template <typename T>
struct CsrView {
  const int* offsets;
  const int* col_indices;
  T* values;
  Index rows;
  Index cols;
  Index nnz;

  GPUBLAS_HD Range row(Index i) const { return {offsets[i], offsets[i + 1]}; }
};

template <typename T>
struct CscView {
  const int* offsets;
  const int* row_indices;
  T* values;
  Index rows;
  Index cols;
  Index nnz;

  GPUBLAS_HD Range col(Index j) const { return {offsets[j], offsets[j + 1]}; }
};

// Sorted by row, and then by column.
template <typename T>
struct CooView {
  const int* row_indices;
  const int* col_indices;
  T* values;
  Index rows;
  Index cols;
  Index nnz;
};

// Compressed rows of square blocks, each stored by rows. The last blocks may reach past the matrix.
template <typename T>
struct BsrView {
  const int* offsets;
  const int* col_indices;  // in blocks
  T* values;
  Index rows;
  Index cols;
  Index nnz;
  Index side;

  GPUBLAS_HD Index block_rows() const { return (rows + side - 1) / side; }
  GPUBLAS_HD Range block_row(Index i) const { return {offsets[i], offsets[i + 1]}; }
  // Element (i, j) of the block at position k.
  GPUBLAS_HD T& at(Index k, Index i, Index j) const { return values[(k * side + i) * side + j]; }
};

// Matrices of one size, whose rows follow each other.
template <typename T>
struct BatchCsrView {
  const int* offsets;
  const int* col_indices;
  T* values;
  Index rows;
  Index cols;
  Index nnz;
  Index count;

  // Its ranges are positions in the whole batch's arrays.
  GPUBLAS_HD CsrView<T> matrix(Index k) const {
    const int* own = offsets + k * rows;
    return {own, col_indices, values, rows, cols, own[rows] - own[0]};
  }
};

}  // namespace gpublas
