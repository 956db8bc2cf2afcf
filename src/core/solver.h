// The factorisations that a back end takes from LAPACK or cuSOLVER. No matrix may be empty.
#pragma once

#include <functional>
#include <vector>

#include "core/types.h"

namespace gpublas {

class Solver {
 public:
  using Values = MatrixView<double>;

  virtual ~Solver() = default;

  // Overwrites the lower triangle with L, or the upper with L', where a = L L'. Returns 0, or the
  // order of the first leading minor that is not positive.
  // `meanwhile` is host work, which a GPU need not wait for.
  using Task = std::function<void()>;
  virtual Index cholesky(Values a, Uplo uplo, const Task& meanwhile) = 0;
  virtual Index cholesky(MatrixView<float> a, Uplo uplo, const Task& meanwhile) = 0;
  template <typename T>
  Index cholesky(MatrixView<T> a, Uplo uplo) {
    return cholesky(a, uplo, [] {});
  }

  // Overwrites L with the lower triangle of the inverse of L L'.
  virtual void invert_cholesky(Values factor) = 0;

  // Overwrites a square matrix with L and U. Returns the row, from 1, that each row was swapped
  // with.
  virtual std::vector<Index> lu(Values a) = 0;

  // Overwrites `a` with R and the reflectors. `scales` has one for each.
  virtual void qr(Values a, double* scales) = 0;
  // b = op(Q) b
  virtual void apply_q(Trans trans, Values reflectors, const double* scales, Values b) = 0;

  // From the lower triangle, in increasing order. Any `vectors` overwrite `a`. False on failure.
  virtual bool eigen(Values a, double* values, bool vectors) = 0;
  // Destroys `a`, which is not wide. `u` is square or as wide as `a`, or both outputs are empty.
  virtual bool svd(Values a, double* values, Values u, Values vt) = 0;
};

}  // namespace gpublas
