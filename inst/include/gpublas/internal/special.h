// Special functions of positive arguments, for host and device.
#pragma once

#include "../base.h"

namespace gpublas::kernels {

constexpr double kPi = 3.14159265358979323846;

GPUBLAS_HD inline double at_least(double x, double floor) { return x < floor ? floor : x; }

GPUBLAS_HD inline double x_log_y(double x, double y) { return x == 0 ? 0 : x * std::log(y); }

GPUBLAS_HD inline double log_gamma(double x) {
#if defined(__GLIBC__) && !defined(__CUDA_ARCH__)
  int sign = 0;  // plain lgamma writes this to a global, which threads would share
  return lgamma_r(x, &sign);
#else
  return std::lgamma(x);
#endif
}

GPUBLAS_HD inline double log_factorial(double k) { return k == 0 || k == 1 ? 0 : log_gamma(k + 1); }

GPUBLAS_HD inline double normal_probability(double x) { return std::erfc(-x / std::sqrt(2.0)) / 2; }

// The first two derivatives of log_gamma().
struct Polygamma {
  double first;
  double second;
};

// Steps up to where the asymptotic series in Bernoulli numbers is good to 1e-15.
GPUBLAS_HD inline Polygamma polygamma(double x) {
  constexpr double kAsymptotic = 12;
  Polygamma sums{0, 0};
  while (x < kAsymptotic) {
    const double inverse = 1 / x;
    x += 1;
    sums.first -= inverse;
    sums.second += inverse * inverse;
  }
  const double r = 1 / x;
  const double s = r * r;
  sums.first +=
      std::log(x) - r / 2 -
      s * (1. / 12 - s * (1. / 120 - s * (1. / 252 - s * (1. / 240 - s * (1. / 132 - s / 47.4)))));
  sums.second +=
      r + s / 2 +
      r * s * (1. / 6 - s * (1. / 30 - s * (1. / 42 - s * (1. / 30 - s * (5. / 66 - s / 3.951)))));
  return sums;
}

// The third derivative of log_gamma(), in the same way and good to 1e-12.
GPUBLAS_HD inline double tetragamma(double x) {
  constexpr double kAsymptotic = 20;
  double sum = 0;
  while (x < kAsymptotic) {
    sum -= 2 / (x * x * x);
    x += 1;
  }
  const double s = 1 / (x * x);
  return sum - s * (1 + 1 / x + s * (0.5 - s * (1. / 6 - s * (1. / 6 - s * 0.3))));
}

}  // namespace gpublas::kernels
