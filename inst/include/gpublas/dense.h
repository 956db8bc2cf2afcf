// Plain views of dense data, usable in host and device code. A view owns nothing.
#pragma once

#include "base.h"

namespace gpublas {

template <typename T, typename Const>
struct AddsConst {};
template <typename T>
struct AddsConst<T, const T> {
  using Type = void;
};

// Element i is data[i * stride]. The stride may be negative.
template <typename T>
struct VectorView {
  T* data = nullptr;
  Index size = 0;
  Index stride = 1;

  GPUBLAS_HD T& operator[](Index i) const { return data[i * stride]; }
  GPUBLAS_HD VectorView segment(Index first, Index count) const {
    return {data + first * stride, count, stride};
  }
  template <typename Const, typename = typename AddsConst<T, Const>::Type>
  GPUBLAS_HD operator VectorView<Const>() const {
    return {data, size, stride};
  }
};

// Column-major: element (i, j) is data[i + j * ld].
template <typename T>
struct MatrixView {
  T* data = nullptr;
  Index rows = 0;
  Index cols = 0;
  Index ld = 1;

  GPUBLAS_HD T& operator()(Index i, Index j) const { return data[i + j * ld]; }
  GPUBLAS_HD bool empty() const { return rows == 0 || cols == 0; }
  GPUBLAS_HD MatrixView block(Index row, Index col, Index height, Index width) const {
    return {data + row + col * ld, height, width, ld};
  }
  GPUBLAS_HD MatrixView row_range(Index first, Index count) const {
    return block(first, 0, count, cols);
  }
  GPUBLAS_HD MatrixView col_range(Index first, Index count) const {
    return block(0, first, rows, count);
  }
  GPUBLAS_HD VectorView<T> row(Index i) const { return {data + i, cols, ld}; }
  GPUBLAS_HD VectorView<T> col(Index j) const { return {data + j * ld, rows, 1}; }
  GPUBLAS_HD VectorView<T> diagonal() const { return {data, rows < cols ? rows : cols, ld + 1}; }
  template <typename Const, typename = typename AddsConst<T, Const>::Type>
  GPUBLAS_HD operator MatrixView<Const>() const {
    return {data, rows, cols, ld};
  }
};

}  // namespace gpublas
