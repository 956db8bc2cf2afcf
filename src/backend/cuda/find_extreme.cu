// cuBLAS leaves open what its iamax does with NaN, so the search is our own.
#include <cmath>

#include "backend/cuda/fold.cuh"

namespace gpublas::cuda {
namespace {

template <typename T>
struct Candidate {
  T score;
  Index position;  // -1 for none
};

struct Better {
  template <typename T>
  GPUBLAS_HD Candidate<T> operator()(Candidate<T> a, Candidate<T> b) const {
    const bool wins = b.score > a.score || (b.score == a.score && b.position < a.position);
    return b.position >= 0 && (a.position < 0 || wins) ? b : a;
  }
};

// Item i is kUnroll elements, a block's width apart so that neighbouring threads coalesce.
template <typename T>
struct Search {
  static constexpr int kUnroll = kSearchBytes / sizeof(T);
  VectorView<const T> x;
  T sign;

  __device__ Candidate<T> operator()(Index i) const {
    const Index first = i / kBlockThreads * (kBlockThreads * kUnroll) + i % kBlockThreads;
    const int present = static_cast<int>(std::min<Index>(x.size - first, kUnroll * kBlockThreads));
    const T* value = &x[first];
    T scores[kUnroll];
#pragma unroll
    for (int k = 0; k < kUnroll; ++k, value += kBlockThreads * x.stride) {
      scores[k] = k * kBlockThreads < present ? sign * std::fabs(*value) : NAN;
    }
    T best = -INFINITY;
    int found = -1;
#pragma unroll
    for (int k = kUnroll - 1; k >= 0; --k) {
      if (scores[k] >= best) {
        best = scores[k];
        found = k;
      }
    }
    return {best, found < 0 ? -1 : first + found * kBlockThreads};
  }
};

}  // namespace

template <typename T>
Index find_extreme(CudaBackend& backend, Extreme extreme, VectorView<const T> x) {
  const Index items = ceil_div(x.size, kBlockThreads * Search<T>::kUnroll) * kBlockThreads;
  const Search<T> search{x, extreme == Extreme::largest ? T{1} : T{-1}};
  return fold(backend, items, search, Candidate<T>{0, -1}, Better{}).position;
}

template Index find_extreme(CudaBackend&, Extreme, VectorView<const double>);
template Index find_extreme(CudaBackend&, Extreme, VectorView<const float>);

}  // namespace gpublas::cuda
