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
    visit_at(rows(i), cols(j), action);
  }

  // The same for a pair of positions.
  template <typename Action>
  GPUBLAS_HD void visit_at(double row, double col, Action action) const {
    if (row >= 1 && row <= static_cast<double>(height) && col >= 1 &&
        col <= static_cast<double>(width)) {
      action(static_cast<Index>(row) - 1, static_cast<Index>(col) - 1);
    }
  }
};

// The source and the result have one type, and no gaps down their columns.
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

  GPUBLAS_HD int kept(int flag) const { return flag != 0 && (keeps_missing || flag > 0) ? 1 : 0; }

  template <typename Team>
  GPUBLAS_HD void operator()(const Team& team, Index first, Index end, Index /*unused*/) const {
    for (Index k = first; k < end; ++k) {
      const auto size = static_cast<int>((k + 1) * span < length ? span : length - k * span);
      if (positions.data != nullptr) {
        positions.typed([&](auto* all) { write(team, k, size, all); });
        continue;
      }
      const int* flags = mask + k * span;
      int own = 0;
      for (int i = team.rank; i < size; i += team.size) own += kept(flags[i]);
      const int count = team.total(own, Plus());
      if (team.rank == 0) counts[k] = count;
    }
  }

  template <typename Team, typename T>
  GPUBLAS_HD void write(const Team& team, Index segment, int size, T* all) const {
    const Index start = segment * span;
    Index next = segment == 0 ? 0 : static_cast<Index>(counts[segment - 1]);
    const auto stop = static_cast<Index>(counts[segment]);
    for (int done = 0; done < size && next < stop; done += kInFlight * team.size) {
      const auto place = [&](int k) { return done + k * team.size + team.rank; };
      std::array<int, kInFlight> flags{};
      for (int k = 0; k < kInFlight; ++k) flags[k] = place(k) < size ? mask[start + place(k)] : 0;
      for (int k = 0; k < kInFlight; ++k) {
        const int own = kept(flags[k]);
        const int rank = team.running(own, Plus());
        // A thread that is alone writes every position, and moves on only if it is kept. That
        // spares a processor a branch which it cannot predict.
        if (team.size == 1 ? next < stop : own != 0) {
          all[next + rank - own] =
              is_missing(flags[k]) ? convert<T>(flags[k]) : static_cast<T>(start + place(k) + 1);
        }
        next += team.last(rank);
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
