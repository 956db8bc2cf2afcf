// Element-wise kernels on dense matrices.
#pragma once

#include <gpublas/internal/missing.h>

#include <type_traits>

#include "core/blas.h"

namespace gpublas::kernels {

// A kernel may come in two halves, so that a launcher can start several loads before any store.
template <typename Kernel>
concept InTwoHalves = requires { &Kernel::load; };

template <typename Kernel>
GPUBLAS_HD void run(const Kernel& kernel, Index i, Index j) {
  if constexpr (InTwoHalves<Kernel>) {
    kernel.store(i, j, kernel.load(i, j));
  } else {
    kernel(i, j);
  }
}

template <typename From, typename To>
struct Copy {
  MatrixView<const From> from;
  MatrixView<To> to;

  GPUBLAS_HD From load(Index i, Index j) const { return from(i, j); }
  GPUBLAS_HD void store(Index i, Index j, From value) const { to(i, j) = convert<To>(value); }
};

template <typename T>
struct Fill {
  MatrixView<T> x;
  T value;

  GPUBLAS_HD void operator()(Index i, Index j) const { x(i, j) = value; }
};

template <typename T>
struct Swap {
  VectorView<T> x;
  VectorView<T> y;

  GPUBLAS_HD void operator()(Index i, Index /*unused*/) const {
    const T first = x[i];
    x[i] = y[i];
    y[i] = first;
  }
};

// x = beta x, where a beta of zero also clears NaN, as in BLAS.
template <typename T>
struct Rescale {
  MatrixView<T> x;
  T beta;
  Part part;

  GPUBLAS_HD void operator()(Index i, Index j) const {
    if (contains(part, i, j)) x(i, j) = beta == 0 ? 0 : beta * x(i, j);
  }
};

// Copies the `stored` triangle onto the other.
template <typename T>
struct Mirror {
  MatrixView<T> x;
  Uplo stored;

  GPUBLAS_HD void operator()(Index i, Index j) const {
    if (stored == Uplo::lower ? i < j : i > j) x(i, j) = x(j, i);
  }
};

}  // namespace gpublas::kernels
