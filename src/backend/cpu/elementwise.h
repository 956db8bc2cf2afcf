// The cheap element-wise functions, a strip at a time. The types and the function are chosen
// outside the loops, which can then be vectorised.
#pragma once

#include <array>
#include <utility>

#include "backend/cpu/policy.h"
#include "kernels/elementwise.h"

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

template <std::size_t... kCode>
void apply_among(kernels::Cheap function, const double* x, const double* y, Index count,
                 double* __restrict out, std::index_sequence<kCode...> /*unused*/) {
  const auto loop = [&](auto code) {
    constexpr auto kFunction = static_cast<kernels::Cheap>(decltype(code)::value);
    if (function != kFunction) return;
    for (Index i = 0; i < count; ++i) out[i] = kernels::apply(kFunction, x[i], y[i]);
  };
  (loop(std::integral_constant<std::size_t, kCode>()), ...);
}

inline void apply_to_strip(kernels::Cheap function, const double* x, const double* y, Index count,
                           double* out) {
  constexpr auto kFunctions = static_cast<std::size_t>(kernels::Cheap::truncate) + 1;
  apply_among(function, x, y, count, out, std::make_index_sequence<kFunctions>());
}

inline void store_strip(const double* values, Index count, const kernels::Cells& result,
                        Index place) {
  result.typed([&](auto* elements) {
    for (Index i = 0; i < count; ++i) kernels::assign(elements[place + i], values[i]);
  });
}

// The result has no gaps down its columns.
inline void run_column(const kernels::Elementwise<kernels::Cheap>& kernel, Index first, Index end,
                       Index j) {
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

}  // namespace gpublas::cpu
