// Kernels that apply R's operators and mathematical functions.
#pragma once

#include <gpublas/internal/functions.h>

#include <array>
#include <utility>

#include "kernels/cells.h"

namespace gpublas::kernels {

template <typename Action, std::size_t... kCode>
GPUBLAS_HD void with_constant(Cheap function, Action action,
                              std::index_sequence<kCode...> /*unused*/) {
  static_cast<void>(((function == static_cast<Cheap>(kCode) &&
                      (action(std::integral_constant<Cheap, static_cast<Cheap>(kCode)>()), true)) ||
                     ...));
}

// Calls action(constant), so that a loop inside it need not choose the function each time.
template <typename Action>
GPUBLAS_HD void with_constant(Cheap function, Action action) {
  constexpr auto kFunctions = static_cast<std::size_t>(Cheap::truncate) + 1;
  with_constant(function, action, std::make_index_sequence<kFunctions>());
}

constexpr bool is_binary(Costly function) { return function < Costly::exp; }

template <typename Function>
struct Elementwise {
  Function function;
  Cells x;
  Cells y;
  Cells result;

  using Loaded = std::array<Cells::Raw, 2>;

  GPUBLAS_HD Loaded load(Index i, Index j) const { return {x.fetch(i, j), y.fetch(i, j)}; }
  GPUBLAS_HD void store(Index i, Index j, const Loaded& raw) const {
    result.set(i, j, apply(function, x.value(raw[0]), y.value(raw[1])));
  }
};

template <typename Rule>
struct Ternary {
  Rule rule;
  Cells x;
  Cells y;
  Cells z;
  Cells result;

  using Loaded = std::array<Cells::Raw, 3>;

  GPUBLAS_HD Loaded load(Index i, Index j) const {
    return {x.fetch(i, j), y.fetch(i, j), z.fetch(i, j)};
  }
  GPUBLAS_HD void store(Index i, Index j, const Loaded& raw) const {
    result.set(i, j, rule(x.value(raw[0]), y.value(raw[1]), z.value(raw[2])));
  }
};

// A missing test gives NA, unless it counts as FALSE.
struct Choice {
  bool missing_is_false;

  GPUBLAS_HD double operator()(double test, double yes, double no) const {
    return choose(missing_is_false && std::isnan(test) ? 0 : test, yes, no);
  }
};
using Choose = Ternary<Choice>;

// Item (i, k) is a run of columns in row i of the result, which share an element of x.
struct Kronecker {
  static constexpr Index kRun = 16;

  Cheap function;
  Cells x;
  Cells y;
  Index y_rows;
  Index y_cols;
  Cells result;

  GPUBLAS_HD void operator()(Index i, Index k) const {
    const Index runs = (y_cols + kRun - 1) / kRun;
    const Index row = i / y_rows;
    const Index col = k / runs;
    const Index first = (k - col * runs) * kRun;
    const Index end = first + kRun < y_cols ? first + kRun : y_cols;
    const double left = x(row, col);
    for (Index j = first; j < end; ++j) {
      result.set(i, col * y_cols + j, apply(function, left, y(i - row * y_rows, j)));
    }
  }
};

}  // namespace gpublas::kernels
