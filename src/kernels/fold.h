// Reductions and running totals down the columns of a matrix, a segment at a time.
#pragma once

#include "kernels/elementwise.h"

namespace gpublas::kernels {

enum class Total { sum, product, least, greatest, count };

// Calls action(identity, combine).
template <typename Action>
GPUBLAS_HD void with_total(Total total, Action action) {
  if (total == Total::product) {
    action(1.0, [](double a, double b) { return a * b; });
  } else if (total == Total::least) {
    action(HUGE_VAL, [](double a, double b) { return b >= a ? a : extreme(a, b, b < a); });
  } else if (total == Total::greatest) {
    action(-HUGE_VAL, [](double a, double b) { return b <= a ? a : extreme(a, b, b > a); });
  } else if (total == Total::count) {
    action(0.0, [](double a, double /*unused*/) { return a + 1; });
  } else {
    action(0.0, [](double a, double b) { return a + b; });
  }
}

// parts(k, j) combines up to `span` of the `length` elements of column j. A `team` of parts take
// turns within a segment. The arguments come as (j, k) where `columns_first`.
struct FoldSegments {
  Total total;
  bool skips_missing;
  bool columns_first;
  Cells x;
  Index length;
  Index span;
  int team;
  Cells parts;

  GPUBLAS_HD void operator()(Index first, Index second) const {
    const Index k = columns_first ? second : first;
    const Index j = columns_first ? first : second;
    const Index member = team == 1 ? 0 : k % team;
    const Index start = (k - member) * span;
    const Index end = start + span * team < length ? start + span * team : length;
    x.typed([&](const auto* elements) {
      with_total(total, [&](double part, auto combine) {
        for (Index i = start + member; i < end; i += team) {
          const auto value = convert<double>(elements[i * x.down + j * x.across]);
          if (!skips_missing || !std::isnan(value)) part = combine(part, value);
        }
        parts.set(k, j, part);
      });
    });
  }
};

// `before(k)` is the total up to the end of segment k.
struct ScanSegments {
  Total total;
  Cells x;
  Index length;
  Index span;
  Cells before;
  Cells result;

  GPUBLAS_HD void operator()(Index k, Index /*unused*/) const {
    with_total(total, [&](double running, auto combine) {
      if (k > 0) running = before(k - 1);
      for (Index i = k * span; i < length && i < (k + 1) * span; ++i) {
        result.set(i, 0, running = combine(running, x(i)));
      }
    });
  }
};

}  // namespace gpublas::kernels
