// Tall Gram products in one pass. BLAS libraries share out a product by its result, which leaves
// threads idle when that is small; here each thread takes a slice of the rows.
#include <algorithm>

#include "backend/cpu/backend.h"
#include "backend/cpu/blas.h"
#include "backend/cpu/loops.h"
#include "backend/cpu/strips.h"
#include "core/buffer.h"
#include "kernels/gram.h"

namespace gpublas::cpu {

template <typename T>
bool tall_gram(const Gram<T>& job) {
  const Index widest = job.weighted() ? kWidestWeightedGram : kWidestGram;
  if (job.centres != nullptr) return false;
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
      sum_slice(job, nullptr, job.depth() * slice / slices, job.depth() * (slice + 1) / slices,
                left, right, {sums, rows, cols, rows});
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
