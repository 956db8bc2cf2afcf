#include <cmath>

#include "backend/cpu/blas.h"
#include "backend/cpu/loops.h"

namespace gpublas::cpu {
namespace {

// Calls step(x[i], ...) for every i.
template <typename Step, typename... Views>
void each(Index size, Step step, Views... views) {
  by_stride(
      [&](auto... x) {
        over_ranges(size, 1, [=](Index first, Index end) {
          for (Index i = first; i < end; ++i) step(x[i]...);
        });
      },
      views...);
}

// Adds up term(x[i], ...), in an order that does not depend on the number of threads.
template <typename Term, typename... Views>
double total(Index size, Term term, Views... views) {
  constexpr Index kPart = kVectorGrain;
  std::vector<double> parts(ceil_div(size, kPart));
  by_stride(
      [&](auto... x) {
        parallel_ranges(size, kPart, [&](Index first, Index end) {
          parts[first / kPart] = vectorised(
              [=] { return sum_over(first, end, [=](Index i) { return term(x[i]...); }); });
        });
      },
      views...);
  return std::accumulate(parts.begin(), parts.end(), 0.0);
}

}  // namespace

template <typename T>
double Level1<T>::asum(VectorIn x) {
  return total(x.size, [](double u) { return std::fabs(u); }, x);
}

// Squares that overflow or vanish are summed again after an exact scaling.
template <typename T>
double Level1<T>::nrm2(VectorIn x) {
  const auto squares = [&](double scale) {
    return total(x.size, [scale](double u) { return (scale * u) * (scale * u); }, x);
  };
  const double plain = squares(1);
  const double scale = std::isinf(plain) ? 0x1p-600 : plain < 0x1p-900 ? 0x1p600 : 1;
  return std::sqrt(scale == 1 ? plain : squares(scale)) / scale;
}

template <typename T>
double Level1<T>::dot(VectorIn x, VectorIn y) {
  return total(x.size, [](double u, double v) { return u * v; }, x, y);
}

template <typename T>
Index Level1<T>::find(Extreme extreme, VectorIn x) {
  const T sign = extreme == Extreme::largest ? 1 : -1;
  const auto score = [&](Index i) { return sign * std::fabs(x[i]); };
  const auto better = [&](Index i, Index best) {
    return best < 0 ? !std::isnan(x[i]) : score(i) > score(best);
  };
  std::vector<Index> parts(ceil_div(x.size, kGrain));
  parallel_ranges(x.size, kGrain, [&](Index first, Index end) {
    Index best = -1;
    for (Index i = first; i < end; ++i) {
      if (better(i, best)) best = i;
    }
    parts[first / kGrain] = best;
  });
  Index best = -1;
  for (const Index i : parts) {
    if (i >= 0 && better(i, best)) best = i;
  }
  return best;
}

template <typename T>
void Level1<T>::scal(T alpha, VectorOut x) {
  each(x.size, [alpha](T& u) { u *= alpha; }, x);
}

template <typename T>
void Level1<T>::axpy(T alpha, VectorIn x, VectorOut y) {
  each(x.size, [alpha](T u, T& v) { v += alpha * u; }, x, y);
}

template <typename T>
void Level1<T>::copy(VectorIn x, VectorOut y) {
  each(x.size, [](T u, T& v) { v = u; }, x, y);
}

template <typename T>
void Level1<T>::rotate(Rotation rotation, VectorOut x, VectorOut y) {
  each(
      x.size,
      [h = rotation](T& u, T& v) {
        const T turned = T(h.xx) * u + T(h.xy) * v;
        v = T(h.yx) * u + T(h.yy) * v;
        u = turned;
      },
      x, y);
}

template class Level1<double>;
template class Level1<float>;

}  // namespace gpublas::cpu
