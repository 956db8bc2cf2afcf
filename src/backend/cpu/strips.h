// Weighted cross-products of many rows, a few columns at a time in registers.
#pragma once

#include <algorithm>
#include <cstring>

#include "backend/cpu/policy.h"
#include "core/blas.h"

namespace gpublas::cpu {

constexpr Index kHalfStrip = kGramStrip / 2;
constexpr Index kStripSize = kGramRows * kGramStrip;
using Half = double __attribute__((vector_size(kHalfStrip * sizeof(double))));

inline Index strips(Index columns) { return ceil_div(columns, kGramStrip); }

// packed[strip][row][column], for `count` rows from `first` in `order`, or in their own order if
// that is null. Columns past the last stay as they are.
template <typename T>
void pack(MatrixView<const T> x, Trans trans, VectorView<const T> w, const int* order, Index first,
          Index count, double* packed) {
  const Index columns = rows_of(x, trans);
  const Index row_step = trans == Trans::yes ? 1 : x.ld;
  const Index column_step = trans == Trans::yes ? x.ld : 1;
  for (Index strip = 0; strip < strips(columns); ++strip, packed += kStripSize) {
    const Index width = std::min(kGramStrip, columns - strip * kGramStrip);
    for (Index k = 0; k < count; ++k) {
      const Index source = order == nullptr ? first + k : order[first + k];
      const T* row = x.data + source * row_step + strip * kGramStrip * column_step;
      const double weight = w.data == nullptr ? 1 : w[source];
      double* __restrict out = packed + k * kGramStrip;
      if (column_step == 1 && width == kGramStrip) {
        for (Index j = 0; j < kGramStrip; ++j) out[j] = weight * row[j];
      } else {
        for (Index j = 0; j < width; ++j) out[j] = weight * row[j * column_step];
      }
    }
  }
}

// sums (a strip by half a strip) += left' right, in registers.
inline void multiply_strips(const double* left, const double* right, Index count,
                            MatrixView<double> sums) {
  Half tile[kHalfStrip][2] = {};  // NOLINT(modernize-avoid-c-arrays): templates drop the attribute
  for (Index k = 0; k < count; ++k, left += kGramStrip, right += kGramStrip) {
    Half top;
    Half bottom;
    std::memcpy(&top, left, sizeof top);
    std::memcpy(&bottom, left + kHalfStrip, sizeof bottom);
    for (Index j = 0; j < kHalfStrip; ++j) {
      tile[j][0] += top * right[j];
      tile[j][1] += bottom * right[j];
    }
  }
  for (Index j = 0; j < kHalfStrip; ++j) {
    for (Index i = 0; i < kGramStrip; ++i) sums(i, j) += tile[j][i / kHalfStrip][i % kHalfStrip];
  }
}

// Adds to `sums`, whose sides are whole strips; for a symmetric job, only on and below the
// diagonal.
template <typename T>
void sum_slice(const Gram<T>& job, const int* order, Index first, Index end, double* left,
               double* right, MatrixView<double> sums) {
  for (; first < end; first += kGramRows) {
    const Index count = std::min(kGramRows, end - first);
    pack<T>(job.x, job.trans, {}, order, first, count, left);
    if (right != left) pack(job.y, job.trans, job.w, order, first, count, right);
    for (Index j = 0; j < job.c.cols; j += kHalfStrip) {
      const double* half = right + j / kGramStrip * kStripSize + j % kGramStrip;
      for (Index s = job.symmetric() ? j / kGramStrip : 0; s < strips(job.c.rows); ++s) {
        multiply_strips(left + s * kStripSize, half, count,
                        sums.block(s * kGramStrip, j, kGramStrip, kHalfStrip));
      }
    }
  }
}

}  // namespace gpublas::cpu
