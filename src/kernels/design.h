// Per-row evaluation of a structured model matrix.
#pragma once

#include <cmath>

#include "core/cell_products.h"

namespace gpublas::kernels {

constexpr int kSplineOrder = 4;

// Finds each x's interval among the break points, counted from 1 like a factor's codes, and its
// position in [0, 1] there.
struct Locate {
  const double* x;
  VectorView<const double> breaks;
  int* codes;
  double* positions;

  GPUBLAS_HD void operator()(Index row, Index /*unused*/) const {
    const double value = x[row];
    Index low = 0;
    for (Index count = breaks.size - 1; count > 1; count -= count / 2) {
      low += breaks[low + count / 2] <= value ? count / 2 : 0;
    }
    codes[row] = static_cast<int>(low) + 1;
    positions[row] = (value - breaks[low]) / (breaks[low + 1] - breaks[low]);
  }
};

// One factor of a term's row-wise Kronecker product. A row's `width` values are
//   its entries in `columns`, where those are given; else
//   cubics in its position, with coefficients table[code][power][value], where those are given;
//   else table[code][value], or table[row][value] without codes, where that is given; else 1.
struct Margin {
  MatrixView<const double> columns;
  const int* codes = nullptr;
  const double* positions = nullptr;
  const double* table = nullptr;
  const int* digits = nullptr;  // which of this margin's values enters each of the term's
  int width = 1;
  int cell_stride = 0;  // zero where the code picks values only, and not columns

  GPUBLAS_HD Index code(Index row) const { return codes == nullptr ? 0 : codes[row] - 1; }

  // Calls action(value), where value(j) is the row's value j; or nothing for the single value 1.
  template <typename Action>
  GPUBLAS_HD void with_values(Index row, Action action) const {
    const Index w = width;
    if (columns.data != nullptr) {
      const double* entries = &columns(row, 0);
      const Index ld = columns.ld;
      action([=](Index j) { return entries[j * ld]; });
    } else if (positions != nullptr) {
      const double t = positions[row];
      const double* c = table + code(row) * kSplineOrder * w;
      action(
          [=](Index j) { return c[j] + t * (c[w + j] + t * (c[2 * w + j] + t * c[3 * w + j])); });
    } else if (table != nullptr) {
      const double* entries = table + (codes == nullptr ? row : code(row)) * w;
      action([=](Index j) { return entries[j]; });
    }
  }
};

// Fills a tile with one term's values and cells. `team` threads share each row.
struct EvaluateTerm {
  const Margin* margins;
  int margin_count;
  int team;
  Index first_row;
  MatrixView<double> values;
  int* cells;

  GPUBLAS_HD void operator()(Index member, Index row) const {
    const Index source = first_row + row;
    if (team == 1) {
      expand(source, &values(0, row));
    } else {
      share(source, member, &values(0, row));
    }
    if (cells == nullptr || member > 0) return;
    Index cell = 0;
    for (int m = 0; m < margin_count; ++m) cell += margins[m].code(source) * margins[m].cell_stride;
    cells[row] = static_cast<int>(cell);
  }

  // One thread grows the product from the last margin, in loops that can be vectorised.
  GPUBLAS_HD void expand(Index row, double* __restrict out) const {
    out[0] = 1;
    Index size = 1;
    for (int m = margin_count - 1; m >= 0; --m) {
      const Index width = margins[m].width;
      margins[m].with_values(row, [=](auto value) {
        if (size == 1) {
          const double factor = out[0];
          for (Index j = 0; j < width; ++j) out[j] = factor * value(j);
          return;
        }
        for (Index j = width - 1; j >= 0; --j) {
          const double factor = value(j);
          for (Index i = 0; i < size; ++i) out[j * size + i] = factor * out[i];
        }
      });
      size *= width;
    }
  }

  GPUBLAS_HD void share(Index row, Index member, double* out) const {
    const Index count = values.rows;
    const Index step = team;
    for (Index v = member; v < count; v += step) out[v] = 1;
    for (int m = 0; m < margin_count; ++m) {
      const int* digits = margins[m].digits;
      margins[m].with_values(row, [=](auto value) {
        for (Index v = member; v < count; v += step) out[v] *= value(digits[v]);
      });
    }
  }
};

// One term's tile, and where its values lie among all the columns.
struct TermRows {
  MatrixView<const double> values;
  const int* cells;
  const int* bases;
  const int* offsets;
  Index first_column;

  GPUBLAS_HD Index base(Index row) const {
    return first_column + (cells == nullptr ? 0 : bases[cells[row]]);
  }
  // Of the first `count` values, with a vector over all the columns. Four sums run side by side.
  GPUBLAS_HD double dot(Index row, const double* x, Index count) const {
    x += base(row);
    const auto term = [&](Index v) { return values(v, row) * x[offsets[v]]; };
    double a = 0;
    double b = 0;
    double c = 0;
    double d = 0;
    Index v = 0;
    for (; v + 4 <= count; v += 4) {
      a += term(v);
      b += term(v + 1);
      c += term(v + 2);
      d += term(v + 3);
    }
    for (; v < count; ++v) a += term(v);
    return (a + b) + (c + d);
  }
};

// eta += X_t beta
struct AddTerm {
  TermRows term;
  const double* coefficients;
  double* eta;

  GPUBLAS_HD void operator()(Index row, Index /*unused*/) const {
    eta[row] += term.dot(row, coefficients, term.values.rows);
  }
};

// Adds what two terms, or one with itself, give to diag(X V X').
struct AddVariance {
  TermRows s;
  TermRows t;
  MatrixView<const double> covariance;
  double* variances;

  GPUBLAS_HD void operator()(Index row, Index /*unused*/) const {
    const bool same = s.first_column == t.first_column;
    const Index base = s.base(row);
    double sum = 0;
    for (Index v = 0; v < s.values.rows; ++v) {
      const Index column = base + s.offsets[v];
      const double value = s.values(v, row);
      sum += value * (2 * t.dot(row, &covariance(0, column), same ? v : t.values.rows) +
                      (same ? value * covariance(column, column) : 0));
    }
    variances[row] += sum;
  }
};

// Sums the sizes of each column's values, which it then squares.
struct Magnitudes {
  MatrixView<double> values;
  double* sums;

  GPUBLAS_HD void operator()(Index row, Index /*unused*/) const {
    double sum = 0;
    for (Index v = 0; v < values.rows; ++v) {
      sum += std::fabs(values(v, row));
      values(v, row) *= values(v, row);
    }
    sums[row] = sum;
  }
};

// Rounding may have left a variance just below zero.
struct Root {
  double* x;

  GPUBLAS_HD void operator()(Index i, Index /*unused*/) const {
    x[i] = x[i] < 0 ? 0 : std::sqrt(x[i]);
  }
};

}  // namespace gpublas::kernels
