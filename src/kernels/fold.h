// Reductions and running totals down the columns of a matrix, with a team for each segment.
#pragma once

#include <array>

#include "kernels/elementwise.h"
#include "kernels/team.h"

namespace gpublas::kernels {

enum class Total { sum, product, least, greatest, count, sizes, squares, greatest_size };

// What combines the totals of parts.
constexpr Total of_parts(Total total) {
  return total == Total::count || total == Total::squares ? Total::sum : total;
}

// The extreme of a and b, given that of two numbers. Only NaN makes it branch.
GPUBLAS_HD inline double or_missing(double chosen, double a, double b) {
  return std::isnan(b) ? extreme(a, b, false) : chosen;
}

// Calls action(identity, combine).
template <typename Action>
GPUBLAS_HD void with_combination(Total total, Action action) {
  if (total == Total::product) {
    action(1.0, [](double a, double b) { return a * b; });
  } else if (total == Total::least) {
    action(HUGE_VAL, [](double a, double b) { return or_missing(b < a ? b : a, a, b); });
  } else if (total == Total::greatest || total == Total::greatest_size) {
    action(total == Total::greatest ? -HUGE_VAL : 0,
           [](double a, double b) { return or_missing(b > a ? b : a, a, b); });
  } else {
    action(0.0, Plus());
  }
}

// What an element adds to a total.
GPUBLAS_HD inline double contribution(Total total, double x) {
  if (total < Total::count) return x;
  return total == Total::count ? 1 : total == Total::squares ? x * x : std::fabs(x);
}

// parts(k, j) combines up to `span` of the `length` elements of column j, less centres(j). Items
// come as (j, k) where `columns_first`.
struct FoldSegments {
  Total total;
  bool skips_missing;
  bool columns_first;
  Cells x;
  Cells centres;
  Index length;
  Index span;
  Cells parts;

  template <typename Team>
  GPUBLAS_HD void operator()(const Team& team, Index first, Index end, Index other) const {
    x.typed([&](const auto* elements) {
      with_combination(total, [&](double identity, auto combine) {
        for (Index item = first; item < end; ++item) {
          const Index k = columns_first ? other : item;
          const Index j = columns_first ? item : other;
          const Index left = length - k * span;
          const double own =
              share(team, elements + k * span * x.down + j * x.across,
                    static_cast<int>(left < span ? left : span), centres(j), identity, combine);
          const double part = team.total(own, combine);
          if (team.rank == 0) parts.set(k, j, part);
        }
      });
    });
  }

  template <typename Team, typename T, typename Combine>
  GPUBLAS_HD double share(const Team& team, const T* next, int count, double centre,
                          double identity, Combine combine) const {
    const auto term = [&](T element) {
      const double value = convert<double>(element) - centre;
      return skips_missing && std::isnan(value) ? identity : contribution(total, value);
    };
    const Index step = team.size * x.down;
    double part = identity;
    int i = team.rank;
    next += i * x.down;
    for (; i + (kInFlight - 1) * team.size < count; i += kInFlight * team.size) {
      const std::array<T, kInFlight> taken{next[0], next[step], next[2 * step], next[3 * step]};
      part = combine(part, combine(combine(term(taken[0]), term(taken[1])),
                                   combine(term(taken[2]), term(taken[3]))));
      next += kInFlight * step;
    }
    for (; i < count; i += team.size, next += step) part = combine(part, term(*next));
    return part;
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

  template <typename Team>
  GPUBLAS_HD void operator()(const Team& team, Index first, Index end, Index /*unused*/) const {
    with_combination(total, [&](double identity, auto combine) {
      for (Index k = first; k < end; ++k) {
        scan(team, k * span, k > 0 ? before(k - 1) : identity, combine);
      }
    });
  }

  template <typename Team, typename Combine>
  GPUBLAS_HD void scan(const Team& team, Index start, double carried, Combine combine) const {
    const Index stop = start + span < length ? start + span : length;
    for (; start < stop; start += kInFlight * team.size) {
      const auto place = [&](Index k) { return start + k * team.size + team.rank; };
      std::array<Cells::Raw, kInFlight> taken{};
      for (int k = 0; k < kInFlight; ++k) {
        if (place(k) < stop) taken[k] = x.fetch(place(k));
      }
      for (int k = 0; k < kInFlight; ++k) {
        const double value = combine(carried, team.running(x.value(taken[k]), combine));
        if (place(k) < stop) result.set(place(k), 0, value);
        carried = team.last(value);
      }
    }
  }
};

}  // namespace gpublas::kernels
