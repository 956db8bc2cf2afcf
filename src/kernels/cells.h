// Arrays of any element type, read and written as doubles, so that one kernel serves them all.
#pragma once

#include "kernels/matrix.h"

namespace gpublas::kernels {

GPUBLAS_HD inline double missing() { return same_bits<double>(kMissingDouble); }

template <typename T>
GPUBLAS_HD void store(T& element, double value) {
  element = convert<T>(value);
}

// Element (i, j) is at i * down + j * across, so a step of zero repeats a row or a column. Without
// data, its value is that number plus `constant`.
struct Cells {
  void* data = nullptr;
  DataType type = DataType::float64;
  Index down = 0;
  Index across = 0;
  double constant = 0;
  Index period = 0;  // if not zero, the elements are recycled after this many

  // Calls action(elements) with `data` as a pointer to its type.
  template <typename Action>
  GPUBLAS_HD auto typed(Action action) const {
    if (type == DataType::float64) return action(static_cast<double*>(data));
    if (type == DataType::float32) return action(static_cast<float*>(data));
    return action(static_cast<int*>(data));
  }

  GPUBLAS_HD double operator()(Index i, Index j = 0) const {
    Index k = i * down + j * across;
    if (data == nullptr) return k == 0 ? constant : constant + static_cast<double>(k);
    if (period != 0 && k >= period) k %= period;
    return typed([k](auto* elements) { return convert<double>(elements[k]); });
  }

  GPUBLAS_HD void set(Index i, Index j, double value) const {
    const Index k = i * down + j * across;
    typed([=](auto* elements) { store(elements[k], value); });
  }

  Cells transposed() const { return {data, type, across, down, constant, period}; }
};

}  // namespace gpublas::kernels
