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
    double* out = &values(0, row);
    const Index source = first_row + row;
    for (Index v = member; v < values.rows; v += team) out[v] = 1;
    int cell = 0;
    for (int m = 0; m < margin_count; ++m) {
      const Margin& margin = margins[m];
      const int code = margin.codes == nullptr ? 0 : margin.codes[source] - 1;
      cell += code * margin.cell_stride;
      multiply(margin, source, code, member, out);
    }
    if (cells != nullptr && member == 0) cells[row] = cell;
  }

  GPUBLAS_HD void multiply(const Margin& margin, Index row, Index code, Index member,
                           double* out) const {
    const Index width = margin.width;
    const int* digits = margin.digits;
    if (margin.columns.data != nullptr) {
      for (Index v = member; v < values.rows; v += team) out[v] *= margin.columns(row, digits[v]);
    } else if (margin.positions != nullptr) {
      const double t = margin.positions[row];
      const double* cubics = margin.table + code * kSplineOrder * width;
      for (Index v = member; v < values.rows; v += team) {
        const double* c = cubics + digits[v];
        out[v] *= c[0] + t * (c[width] + t * (c[2 * width] + t * c[3 * width]));
      }
    } else if (margin.table != nullptr) {
      const double* entries = margin.table + (margin.codes == nullptr ? row : code) * width;
      for (Index v = member; v < values.rows; v += team) out[v] *= entries[digits[v]];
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
  // With a vector over all the columns.
  GPUBLAS_HD double dot(Index row, const double* x) const {
    x += base(row);
    double sum = 0;
    for (Index v = 0; v < values.rows; ++v) sum += values(v, row) * x[offsets[v]];
    return sum;
  }
};

// eta += X_t beta
struct AddTerm {
  TermRows term;
  const double* coefficients;
  double* eta;

  GPUBLAS_HD void operator()(Index row, Index /*unused*/) const {
    eta[row] += term.dot(row, coefficients);
  }
};

// variances += factor diag(X_s V X_t')
struct AddVariance {
  TermRows s;
  TermRows t;
  MatrixView<const double> covariance;
  double factor;
  double* variances;

  GPUBLAS_HD void operator()(Index row, Index /*unused*/) const {
    const Index base = s.base(row);
    double sum = 0;
    for (Index v = 0; v < s.values.rows; ++v) {
      sum += s.values(v, row) * t.dot(row, &covariance(0, base + s.offsets[v]));
    }
    variances[row] += factor * sum;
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
