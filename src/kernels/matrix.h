// Element-wise kernels on dense matrices.
#pragma once

#include <climits>
#include <cmath>
#include <cstring>
#include <type_traits>

#include "core/blas.h"

namespace gpublas::kernels {

template <typename To, typename From>
GPUBLAS_HD To same_bits(From from) {
  To to;
  std::memcpy(&to, &from, sizeof to);
  return to;
}

// R's NA is the NaN whose low word is 1954. A cast to float would drop that word, so a float NA
// carries the number in its own low bits.
constexpr std::uint32_t kMissingPayload = 1954;
constexpr std::uint64_t kMissingDouble = 0x7FF8000000000000 | kMissingPayload;
constexpr std::uint32_t kMissingFloat = 0x7FC00000 | kMissingPayload;

GPUBLAS_HD inline bool is_missing(int x) { return x == INT_MIN; }
GPUBLAS_HD inline bool is_missing(float x) {
  return (same_bits<std::uint32_t>(x) & INT_MAX) == kMissingFloat;
}
GPUBLAS_HD inline bool is_missing(double x) {
  return std::isnan(x) &&
         static_cast<std::uint32_t>(same_bits<std::uint64_t>(x)) == kMissingPayload;
}

// Keeps NA. As in R, a number that no integer holds becomes NA.
template <typename To, typename From>
GPUBLAS_HD To convert(From x) {
  if constexpr (std::is_same_v<From, To>) {
    return x;
  } else if constexpr (std::is_same_v<To, int>) {
    return std::fabs(x) <= INT_MAX ? static_cast<int>(x) : INT_MIN;
  } else if constexpr (std::is_same_v<To, float>) {
    return is_missing(x) ? same_bits<float>(kMissingFloat) : static_cast<float>(x);
  } else {
    return is_missing(x) ? same_bits<double>(kMissingDouble) : static_cast<double>(x);
  }
}

// A kernel may come in two halves, so that a launcher can start several loads before any store.
template <typename Kernel, typename = void>
constexpr bool kInHalves = false;
template <typename Kernel>
constexpr bool kInHalves<Kernel, std::void_t<decltype(&Kernel::load)>> = true;

template <typename Kernel>
GPUBLAS_HD void run(const Kernel& kernel, Index i, Index j) {
  if constexpr (kInHalves<Kernel>) {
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
