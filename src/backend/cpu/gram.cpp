// Tall Gram products in one pass. BLAS libraries share out a product by its result, which leaves
// threads idle when that is small; here each thread takes a slice of the rows.
#include <algorithm>
#include <cstring>

#include "backend/cpu/backend.h"
#include "backend/cpu/blas.h"
#include "backend/cpu/loops.h"
#include "core/buffer.h"
#include "kernels/gram.h"

namespace gpublas::cpu {
namespace {

constexpr Index kHalfStrip = kGramStrip / 2;
constexpr Index kStripSize = kGramRows * kGramStrip;
using Half = double __attribute__((vector_size(kHalfStrip * sizeof(double))));

Index strips(Index columns) { return ceil_div(columns, kGramStrip); }

// packed[strip][row][column], for `count` rows from `first`. Columns past the last stay zero.
template <typename T>
void pack(MatrixView<const T> x, Trans trans, VectorView<const T> w, Index first, Index count,
          double* packed) {
  const Index columns = rows_of(x, trans);
  const Index row_step = trans == Trans::yes ? 1 : x.ld;
  const Index column_step = trans == Trans::yes ? x.ld : 1;
  for (Index strip = 0; strip < strips(columns); ++strip, packed += kStripSize) {
    const Index width = std::min(kGramStrip, columns - strip * kGramStrip);
    for (Index k = 0; k < count; ++k) {
      const T* row = x.data + (first + k) * row_step + strip * kGramStrip * column_step;
      const double weight = w.data == nullptr ? 1 : w[first + k];
      for (Index j = 0; j < width; ++j) packed[k * kGramStrip + j] = weight * row[j * column_step];
    }
  }
}

// sums (a strip by half a strip) += left' right, in registers.
void multiply_strips(const double* left, const double* right, Index count,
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

template <typename T>
void sum_slice(const Gram<T>& job, Index first, Index end, double* left, double* right,
               MatrixView<double> sums) {
  for (; first < end; first += kGramRows) {
    const Index count = std::min(kGramRows, end - first);
    pack<T>(job.x, job.trans, {}, first, count, left);
    if (right != left) pack(job.y, job.trans, job.w, first, count, right);
    for (Index j = 0; j < job.c.cols; j += kHalfStrip) {
      const double* half = right + j / kGramStrip * kStripSize + j % kGramStrip;
      for (Index s = job.symmetric() ? j / kGramStrip : 0; s < strips(job.c.rows); ++s) {
        multiply_strips(left + s * kStripSize, half, count,
                        sums.block(s * kGramStrip, j, kGramStrip, kHalfStrip));
      }
    }
  }
}

}  // namespace

template <typename T>
bool tall_gram(const Gram<T>& job) {
  const Index widest = job.weighted() ? kWidestWeightedGram : kWidestGram;
  if (job.depth() < kLeastGramDepth || std::max(job.c.rows, job.c.cols) > widest) return false;

  const Index slices = std::min<Index>(thread_count(), job.depth() / kLeastGramDepth);
  const Index rows = strips(job.c.rows) * kGramStrip;
  const Index cols = strips(job.c.cols) * kGramStrip;
  const Matrix<double> space(backend(), rows * cols + (rows + cols) * kGramRows, slices);
  parallel_tasks(slices, [&](Index slice) {
    double* sums = &space.view()(0, slice);
    std::fill_n(sums, space.rows(), 0.0);
    double* left = sums + rows * cols;
    double* right = job.symmetric() && !job.weighted() ? left : left + rows * kGramRows;
    vectorised([=] {
      sum_slice(job, job.depth() * slice / slices, job.depth() * (slice + 1) / slices, left, right,
                {sums, rows, cols, rows});
    });
  });

  const kernels::GramOutput<T> output = kernels::gram_output(job);
  for (Index j = 0; j < job.c.cols; ++j) {
    for (Index i = 0; i < job.c.rows; ++i) {
      if (!output.needs(i, j)) continue;
      const VectorView<double> parts = space.view().row(i + j * rows);
      output.store(i, j, sum_over(0, slices, [&](Index slice) { return parts[slice]; }));
    }
  }
  return true;
}

template bool tall_gram(const Gram<double>&);
template bool tall_gram(const Gram<float>&);

}  // namespace gpublas::cpu
