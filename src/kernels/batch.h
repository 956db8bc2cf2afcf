// Algebra on many small matrices, which stand side by side as the columns of one.
#pragma once

#include <cmath>

#include "kernels/elementwise.h"

namespace gpublas::kernels {

// An operand whose step is zero is the same for the whole batch.
struct BatchProduct {
  Cells a;
  Cells b;
  Index a_step;  // in columns
  Index b_step;
  Index depth;
  Index width;  // of each result
  Cells result;

  GPUBLAS_HD void operator()(Index i, Index column) const {
    const Index item = column / width;
    const Index j = column - item * width + item * b_step;
    double sum = 0;
    for (Index k = 0; k < depth; ++k) sum += a(i, item * a_step + k) * b(k, j);
    result.set(i, column, sum);
  }
};

// A team's scratch space holds a matrix by rows, and each member owns every size-th column. An odd
// distance between rows spreads a column over the banks of shared memory.
constexpr Index padded(Index columns) { return columns | 1; }

template <typename Team>
struct Board {
  const Team& team;
  int rows;
  int ld;

  GPUBLAS_HD double& operator()(int i, int j) const { return team.scratch[i * ld + j]; }

  // Calls action(i, j) for a block of this many columns, in the order of a matrix in memory.
  template <typename Action>
  GPUBLAS_HD void for_block(int columns, Action action) const {
    const int across = team.size / rows;
    const int down = team.size % rows;
    for (int i = team.rank % rows, j = team.rank / rows; j < columns;) {
      action(i, j);
      i += down;
      j += across + (i >= rows ? 1 : 0);
      i -= i >= rows ? rows : 0;
    }
    team.wait();
  }

  // Calls action(j) for the columns in [first, end).
  template <typename Action>
  GPUBLAS_HD void for_columns(int first, int end, Action action) const {
    for (int j = first + team.rank; j < end; j += team.size) action(j);
    team.wait();
  }

  // Of the square block that starts at this column.
  GPUBLAS_HD double norm(int first) const {
    const auto larger = [](double a, double b) { return extreme(a, b, b > a); };
    double largest = 0;
    for_columns(first, first + rows, [&](int j) {
      double sum = 0;
      for (int i = 0; i < rows; ++i) sum += std::fabs((*this)(i, j));
      largest = larger(largest, sum);
    });
    return team.total(largest, larger);
  }
};

// Upper factors. A status is 0, or the order of the minor that is not positive.
struct BatchCholesky {
  Cells a;
  int order;
  Cells factors;
  double* statuses;

  constexpr Index scratch() const { return order * padded(order); }

  template <typename Team>
  GPUBLAS_HD void operator()(const Team& team, Index first, Index end, Index /*unused*/) const {
    const Board<Team> r{team, order, static_cast<int>(padded(order))};
    for (Index item = first; item < end; ++item) {
      r.for_block(order, [&](int i, int j) { r(i, j) = i <= j ? a(i, item * order + j) : 0; });
      const int status = factorise(r);
      team.wait();
      r.for_block(order, [&](int i, int j) { factors.set(i, item * order + j, r(i, j)); });
      if (team.rank == 0) statuses[item] = status;
    }
  }

  template <typename Team>
  GPUBLAS_HD int factorise(const Board<Team>& r) const {
    for (int k = 0; k < order; ++k) {
      r.for_columns(k, order, [&](int j) {
        double rest = r(k, j);
        for (int i = 0; i < k; ++i) rest -= r(i, k) * r(i, j);
        r(k, j) = rest;
      });
      if (!(r(k, k) > 0)) return k + 1;
      const double root = std::sqrt(r(k, k));
      r.team.wait();
      r.for_columns(k, order, [&](int j) { r(k, j) = j == k ? root : r(k, j) / root; });
    }
    return 0;
  }
};

// Gaussian elimination with row pivoting on [a b I], which also gives the reciprocal condition
// number of each a.
struct BatchSolve {
  Cells a;
  Cells b;
  int order;
  int width;  // of each b
  Cells solutions;
  double* conditions;

  constexpr int columns() const { return 2 * order + width; }
  constexpr Index scratch() const { return order * padded(columns()); }

  template <typename Team>
  GPUBLAS_HD void operator()(const Team& team, Index first, Index end, Index /*unused*/) const {
    const Board<Team> s{team, order, static_cast<int>(padded(columns()))};
    for (Index item = first; item < end; ++item) {
      s.for_block(order, [&](int i, int j) {
        s(i, j) = a(i, item * order + j);
        s(i, order + width + j) = i == j ? 1 : 0;
      });
      s.for_block(width, [&](int i, int j) { s(i, order + j) = b(i, item * width + j); });
      const double size = s.norm(0);
      const double condition = eliminate(s) ? 1 / (size * s.norm(order + width)) : 0;
      team.wait();
      s.for_block(width,
                  [&](int i, int j) { solutions.set(i, item * width + j, s(i, order + j)); });
      if (team.rank == 0) conditions[item] = condition;
    }
  }

  // False at a pivot of zero.
  template <typename Team>
  GPUBLAS_HD bool eliminate(const Board<Team>& s) const {
    for (int k = 0; k < order; ++k) {
      int row = k;
      double pivot = s(k, k);
      for (int i = k + 1; i < order; ++i) {
        if (std::fabs(s(i, k)) > std::fabs(pivot)) pivot = s(row = i, k);
      }
      if (pivot == 0) return false;
      // Column k is left as it is, so its multiplier for the swapped row is the one in row k.
      s.for_columns(k + 1, columns(), [&](int j) {
        const double leading = s(row, j) / pivot;
        const double swapped = s(k, j) - s(k, k) * leading;
        for (int i = k + 1; i < order; ++i) s(i, j) -= s(i, k) * leading;
        s(row, j) = swapped;
        s(k, j) = leading;
      });
    }
    s.for_columns(order, columns(), [&](int j) {
      for (int k = order - 2; k >= 0; --k) {
        double rest = s(k, j);
        for (int i = k + 1; i < order; ++i) rest -= s(k, i) * s(i, j);
        s(k, j) = rest;
      }
    });
    return true;
  }
};

}  // namespace gpublas::kernels
