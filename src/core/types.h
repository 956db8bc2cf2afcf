// Element types, BLAS flags and size arithmetic.
#pragma once

#include <gpublas/dense.h>

#include <cstddef>
#include <type_traits>

namespace gpublas {

// These codes are part of the stored format. Each type holds the values of the later ones.
enum class DataType { float64 = 1, float32 = 2, integer = 3, logical = 4 };
constexpr DataType kDouble = DataType::float64;

enum class Trans { no, yes };
enum class Uplo { upper, lower };
enum class Side { left, right };
enum class Diag { stored, unit };

constexpr Index kKiB = 1024;
constexpr Index kMiB = 1024 * kKiB;
constexpr Index kGiB = 1024 * kMiB;

constexpr Trans flipped(Trans trans) { return trans == Trans::no ? Trans::yes : Trans::no; }

constexpr Index ceil_div(Index a, Index b) { return (a + b - 1) / b; }

template <typename T>
constexpr Index kBytes = sizeof(T);

template <typename Container>
Index length(const Container& container) {
  return static_cast<Index>(container.size());
}

// The shape of op(a).
template <typename T>
Index rows_of(MatrixView<T> a, Trans trans) {
  return trans == Trans::no ? a.rows : a.cols;
}

template <typename T>
Index cols_of(MatrixView<T> a, Trans trans) {
  return rows_of(a, flipped(trans));
}

// A vector as a 1 x n matrix, so that matrix kernels serve vectors of any stride.
template <typename T>
MatrixView<T> as_row(VectorView<T> x) {
  return {x.data, 1, x.size, x.stride};
}

}  // namespace gpublas
