// Arrays of any element type, read and written as doubles, so that one kernel serves them all.
#pragma once

#include "kernels/matrix.h"

namespace gpublas::kernels {

template <typename T>
GPUBLAS_HD void assign(T& element, double value) {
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

  // An element that is on its way from memory. Converting it would wait for it.
  struct Raw {
    double wide;
    int narrow;
  };

  GPUBLAS_HD Raw fetch(Index i, Index j = 0) const {
    Index k = i * down + j * across;
    if (data == nullptr) return {down == 0 ? constant : constant + static_cast<double>(k), 0};
    if (period != 0 && k >= period) k %= period;
    if (type == DataType::float64) return {static_cast<double*>(data)[k], 0};
    if (type == DataType::float32) return {0, same_bits<int>(static_cast<float*>(data)[k])};
    return {0, static_cast<int*>(data)[k]};
  }

  GPUBLAS_HD double value(Raw raw) const {
    if (type == DataType::float64) return raw.wide;
    return type == DataType::float32 ? convert<double>(same_bits<float>(raw.narrow))
                                     : convert<double>(raw.narrow);
  }

  GPUBLAS_HD double operator()(Index i, Index j = 0) const { return value(fetch(i, j)); }

  GPUBLAS_HD void set(Index i, Index j, double value) const {
    const Index k = i * down + j * across;
    typed([=](auto* elements) { assign(elements[k], value); });
  }

  Cells transposed() const { return {data, type, across, down, constant, period}; }
};

}  // namespace gpublas::kernels
