// The last step of a Gram product, whichever way its sums were taken.
#pragma once

#include "core/blas.h"

namespace gpublas::kernels {

template <typename T>
struct GramOutput {
  T alpha;
  T beta;
  MatrixView<T> c;
  Part part;
  bool symmetric;

  // A symmetric product has sums only for i >= j, each of which serves both triangles.
  GPUBLAS_HD bool needs(Index i, Index j) const { return !symmetric || i >= j; }

  GPUBLAS_HD void store(Index i, Index j, double sum) const {
    update(i, j, sum);
    if (symmetric && i != j) update(j, i, sum);
  }

  GPUBLAS_HD void update(Index i, Index j, double sum) const {
    if (contains(part, i, j))
      c(i, j) = static_cast<T>(alpha * sum + (beta == 0 ? 0 : beta * c(i, j)));
  }
};

template <typename T>
GramOutput<T> gram_output(const Gram<T>& job) {
  return {job.alpha, job.beta, job.c, job.part, job.symmetric()};
}

template <typename T>
struct FinishGram {
  MatrixView<const T> sums;
  GramOutput<T> output;

  GPUBLAS_HD void operator()(Index i, Index j) const {
    if (output.needs(i, j)) output.store(i, j, sums(i, j));
  }
};

}  // namespace gpublas::kernels
