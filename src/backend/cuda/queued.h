// The kernels that can wait in the queue.
#pragma once

#include <cstring>

#include "backend/cuda/context.h"
#include "kernels/fold.h"
#include "kernels/indexing.h"
#include "kernels/statistics.h"

namespace gpublas::cuda {

// Element (i, j) is data[i * down + j * across].
template <typename T>
struct Steps {
  T* data;
  Index down;
  Index across;

  static Steps of(MatrixView<T> x, Trans trans = Trans::no) {
    return trans == Trans::no ? Steps{x.data, 1, x.ld} : Steps{x.data, x.ld, 1};
  }
  static Steps of(VectorView<T> x) { return {x.data, x.stride, 0}; }
  GPUBLAS_HD T& operator()(Index i, Index j) const { return data[i * down + j * across]; }
};

// c = alpha a b + beta c
template <typename T>
struct SmallProduct {
  Steps<const T> a;
  Steps<const T> b;
  Steps<T> c;
  T alpha;
  T beta;
  int depth;

  GPUBLAS_HD void operator()(Index i, Index j) const {
    T sum = 0;
    for (int k = 0; k < depth; ++k) sum += a(i, k) * b(k, j);
    c(i, j) = alpha * sum + (beta == 0 ? 0 : beta * c(i, j));
  }
};

// Its words follow it in the queue.
struct SmallUpload {
  int* target;

  GPUBLAS_HD void operator()(Index i, Index /*unused*/) const {
    target[i] = reinterpret_cast<const int*>(this + 1)[i];
  }
};

template <typename... Kernel>
struct KernelList {
  // -1 if it is not listed.
  template <typename Wanted>
  static constexpr int position() {
    int count = 0;
    return ((++count, std::is_same_v<Wanted, Kernel>) || ...) ? count - 1 : -1;
  }
};

using Queued =
    KernelList<SmallUpload, SmallProduct<double>, SmallProduct<float>, kernels::Copy<int, int>,
               kernels::Copy<double, double>, kernels::Copy<float, float>,
               kernels::Copy<int, double>, kernels::Fill<double>, kernels::Mirror<double>,
               kernels::Elementwise<kernels::Cheap>, kernels::Elementwise<kernels::Costly>,
               kernels::Choose, kernels::Kronecker, kernels::Gather, kernels::Scatter,
               kernels::Triangle, kernels::Standardise, kernels::Correlate, kernels::FoldSegments,
               kernels::ScanSegments, kernels::Compact>;

// Queues a listed kernel for rows x cols items. Returns the place for the `extra` bytes after it.
template <typename Kernel>
std::byte* enqueue(Context& context, Index rows, Index cols, const Kernel& kernel, int team = 1,
                   Index extra = 0) {
  constexpr int kKind = Queued::position<Kernel>();
  static_assert(kKind >= 0);
  std::byte* place = context.defer(
      {kKind, 0, static_cast<int>(rows), static_cast<int>(cols), team, 0}, kBytes<Kernel> + extra);
  std::memcpy(place, &kernel, sizeof kernel);
  return place + sizeof kernel;
}

}  // namespace gpublas::cuda
