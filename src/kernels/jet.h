// Forward differentiation to second order in two variables, so that a formula that is written once
// for doubles also gives its gradient and Hessian.
#pragma once

#include <gpublas/internal/special.h>

namespace gpublas::kernels {

// A value, and its derivatives in the variables a and b.
struct Jet {
  double value = 0;
  double a = 0;
  double b = 0;
  double aa = 0;
  double ab = 0;
  double bb = 0;
};

GPUBLAS_HD inline double value_of(double x) { return x; }
GPUBLAS_HD inline double value_of(const Jet& x) { return x.value; }

// f(x), given f and its two derivatives at x.
GPUBLAS_HD inline Jet compose(const Jet& x, double f, double slope, double curvature) {
  return {f,
          slope * x.a,
          slope * x.b,
          slope * x.aa + curvature * x.a * x.a,
          slope * x.ab + curvature * x.a * x.b,
          slope * x.bb + curvature * x.b * x.b};
}

GPUBLAS_HD inline Jet operator+(const Jet& x, const Jet& y) {
  return {x.value + y.value, x.a + y.a, x.b + y.b, x.aa + y.aa, x.ab + y.ab, x.bb + y.bb};
}

GPUBLAS_HD inline Jet operator*(const Jet& x, const Jet& y) {
  return {x.value * y.value,
          x.a * y.value + x.value * y.a,
          x.b * y.value + x.value * y.b,
          x.aa * y.value + 2 * x.a * y.a + x.value * y.aa,
          x.ab * y.value + x.a * y.b + x.b * y.a + x.value * y.ab,
          x.bb * y.value + 2 * x.b * y.b + x.value * y.bb};
}

GPUBLAS_HD inline Jet operator*(const Jet& x, double c) {
  return {c * x.value, c * x.a, c * x.b, c * x.aa, c * x.ab, c * x.bb};
}

GPUBLAS_HD inline Jet operator+(Jet x, double c) {
  x.value += c;
  return x;
}

GPUBLAS_HD inline Jet operator/(double c, const Jet& x) {
  const double inverse = 1 / x.value;
  const double f = c * inverse;
  return compose(x, f, -f * inverse, 2 * f * inverse * inverse);
}

GPUBLAS_HD inline Jet operator*(double c, const Jet& x) { return x * c; }
GPUBLAS_HD inline Jet operator+(double c, const Jet& x) { return x + c; }
GPUBLAS_HD inline Jet operator-(const Jet& x) { return x * -1; }
GPUBLAS_HD inline Jet operator-(const Jet& x, const Jet& y) { return x + -y; }
GPUBLAS_HD inline Jet operator-(const Jet& x, double c) { return x + -c; }
GPUBLAS_HD inline Jet operator-(double c, const Jet& x) { return -x + c; }
GPUBLAS_HD inline Jet operator/(const Jet& x, const Jet& y) { return x * (1 / y); }
GPUBLAS_HD inline Jet operator/(const Jet& x, double c) { return x * (1 / c); }

using std::exp;
using std::expm1;
using std::log;
using std::log1p;

GPUBLAS_HD inline Jet exp(const Jet& x) {
  const double f = std::exp(x.value);
  return compose(x, f, f, f);
}

GPUBLAS_HD inline Jet expm1(const Jet& x) {
  const double slope = std::exp(x.value);
  return compose(x, std::expm1(x.value), slope, slope);
}

GPUBLAS_HD inline Jet log(const Jet& x) {
  const double slope = 1 / x.value;
  return compose(x, std::log(x.value), slope, -slope * slope);
}

GPUBLAS_HD inline Jet log1p(const Jet& x) {
  const double slope = 1 / (1 + x.value);
  return compose(x, std::log1p(x.value), slope, -slope * slope);
}

GPUBLAS_HD inline Jet log_gamma(const Jet& x) {
  const Polygamma derivatives = polygamma(x.value);
  return compose(x, log_gamma(x.value), derivatives.first, derivatives.second);
}

GPUBLAS_HD inline Jet digamma(const Jet& x) {
  const Polygamma low = polygamma(x.value);
  return compose(x, low.first, low.second, tetragamma(x.value));
}

}  // namespace gpublas::kernels
