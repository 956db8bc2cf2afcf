// Element-wise functions and subscripts, a strip at a time. The types and a cheap function are
// chosen outside the loops, which can then be vectorised.
#pragma once

#include <array>

#include "backend/cpu/policy.h"
#include "kernels/elementwise.h"
#include "kernels/indexing.h"

namespace gpublas::cpu {

// Elements from (first, j) downwards: where they lie, or else a copy in `space`.
inline const double* load_strip(const kernels::Cells& x, Index first, Index j, Index count,
                                double* space) {
  if (x.down == 0) {
    std::fill_n(space, count, x(0, j));
  } else if (x.down != 1 || x.period != 0 || x.data == nullptr) {
    for (Index i = 0; i < count; ++i) space[i] = x(first + i, j);
  } else if (x.type == DataType::float64) {
    return static_cast<const double*>(x.data) + first + j * x.across;
  } else {
    x.typed([&](const auto* elements) {
      elements += first + j * x.across;
      for (Index i = 0; i < count; ++i) space[i] = kernels::convert<double>(elements[i]);
    });
  }
  return space;
}

inline void apply_to_strip(kernels::Cheap function, const double* x, const double* y, Index count,
                           double* __restrict out) {
  kernels::with_constant(function, [=](auto constant) {
    for (Index i = 0; i < count; ++i) out[i] = kernels::apply(constant.value, x[i], y[i]);
  });
}

inline void apply_to_strip(kernels::Costly function, const double* x, const double* y, Index count,
                           double* out) {
  for (Index i = 0; i < count; ++i) out[i] = kernels::apply(function, x[i], y[i]);
}

inline void store_strip(const double* values, Index count, const kernels::Cells& result,
                        Index place) {
  result.typed([&](auto* elements) {
    for (Index i = 0; i < count; ++i) kernels::assign(elements[place + i], values[i]);
  });
}

// The results of both have no gaps down their columns.
template <typename Function>
void run_column(const kernels::Elementwise<Function>& kernel, Index first, Index end, Index j) {
  std::array<double, kStripLength> left;
  std::array<double, kStripLength> right;
  std::array<double, kStripLength> values;
  for (; first < end; first += kStripLength) {
    const Index count = std::min(kStripLength, end - first);
    const Index place = first + j * kernel.result.across;
    const bool direct = kernel.result.type == DataType::float64;
    apply_to_strip(kernel.function, load_strip(kernel.x, first, j, count, left.data()),
                   load_strip(kernel.y, first, j, count, right.data()), count,
                   direct ? static_cast<double*>(kernel.result.data) + place : values.data());
    if (!direct) store_strip(values.data(), count, kernel.result, place);
  }
}

inline void run_column(const kernels::Gather& kernel, Index first, Index end, Index j) {
  std::array<double, kStripLength> space;
  const double col = kernel.selection.cols(j);
  kernel.source.typed([&](auto* elements) {
    auto* out = static_cast<decltype(elements)>(kernel.result.data) + j * kernel.result.across;
    for (; first < end; first += kStripLength) {
      const Index count = std::min(kStripLength, end - first);
      const double* rows = load_strip(kernel.selection.rows, first, 0, count, space.data());
      for (Index i = 0; i < count; ++i) {
        kernels::assign(out[first + i], kernels::missing());
        kernel.selection.visit_at(rows[i], col, [&](Index row, Index column) {
          out[first + i] = elements[row + column * kernel.source.across];
        });
      }
    }
  });
}

}  // namespace gpublas::cpu
