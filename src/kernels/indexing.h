// Reading and writing by position. Positions count from 1; any outside the source give NA.
#pragma once

#include <array>

#include "kernels/cells.h"
#include "kernels/team.h"

namespace gpublas::kernels {

struct Selection {
  Cells rows;
  Cells cols;
  Index height;  // of the matrix that they select from
  Index width;

  // Calls action(row, col), counted from 0, if (i, j) selects an element.
  template <typename Action>
  GPUBLAS_HD void visit(Index i, Index j, Action action) const {
    const double row = rows(i);
    const double col = cols(j);
    if (row >= 1 && row <= static_cast<double>(height) && col >= 1 &&
        col <= static_cast<double>(width)) {
      action(static_cast<Index>(row) - 1, static_cast<Index>(col) - 1);
    }
  }
};

struct Gather {
  Selection selection;
  Cells source;
  Cells result;

  struct Loaded {
    Cells::Raw raw;
    bool found;
  };

  GPUBLAS_HD Loaded load(Index i, Index j) const {
    Loaded element{};
    selection.visit(i, j, [&](Index row, Index col) { element = {source.fetch(row, col), true}; });
    return element;
  }
  GPUBLAS_HD void store(Index i, Index j, const Loaded& element) const {
    result.set(i, j, element.found ? source.value(element.raw) : missing());
  }
};

// No element may be selected twice.
struct Scatter {
  Selection selection;
  Cells values;
  Cells target;

  GPUBLAS_HD void operator()(Index i, Index j) const {
    selection.visit(i, j, [&](Index row, Index col) { target.set(row, col, values(i, j)); });
  }
};

// Finds where a segment of a mask is TRUE, or NA if those are kept. Without `positions`, it writes
// how many there are to `counts`. With them, `counts` holds the running totals of that.
struct Compact {
  const int* mask;
  Index length;
  Index span;
  bool keeps_missing;
  double* counts;
  Cells positions;

  template <typename Team>
  GPUBLAS_HD void operator()(const Team& team, Index first, Index end, Index /*unused*/) const {
    for (Index k = first; k < end; ++k) {
      if (positions.data == nullptr) {
        int own = 0;
        visit(team, k, [&](Index /*unused*/, int /*unused*/, int kept) { own += kept; });
        const int count = team.total(own, Plus());
        if (team.rank == 0) counts[k] = count;
        continue;
      }
      Index next = k == 0 ? 0 : static_cast<Index>(counts[k - 1]);
      visit(team, k, [&](Index i, int flag, int kept) {
        const int rank = team.running(kept, Plus());
        const double position = is_missing(flag) ? missing() : static_cast<double>(i + 1);
        if (kept != 0) positions.set(next + rank - 1, 0, position);
        next += team.last(rank);
      });
    }
  }

  // Calls action(position, flag, kept) as often in every member.
  template <typename Team, typename Action>
  GPUBLAS_HD void visit(const Team& team, Index segment, Action action) const {
    const Index stop = (segment + 1) * span < length ? (segment + 1) * span : length;
    const int least = keeps_missing ? INT_MIN : 0;
    for (Index start = segment * span; start < stop; start += kInFlight * team.size) {
      const auto place = [&](Index k) { return start + k * team.size + team.rank; };
      std::array<int, kInFlight> flags{};
      for (int k = 0; k < kInFlight; ++k) flags[k] = place(k) < stop ? mask[place(k)] : 0;
      for (int k = 0; k < kInFlight; ++k) {
        action(place(k), flags[k], flags[k] != 0 && flags[k] >= least ? 1 : 0);
      }
    }
  }
};

// Keeps one triangle of x, or of its transpose, and zeros the rest.
struct Triangle {
  Cells x;
  Part part;
  Cells result;

  GPUBLAS_HD void operator()(Index i, Index j) const {
    result.set(i, j, contains(part, i, j) ? x(i, j) : 0);
  }
};

}  // namespace gpublas::kernels
