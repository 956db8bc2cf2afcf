// R's operators and mathematical functions. A function of one argument ignores its second.
#pragma once

#include "missing.h"
#include "special.h"

namespace gpublas::kernels {

// These two are kept apart so that the cheap ones run in a kernel with few registers.
enum class Cheap {
  add,
  subtract,
  multiply,
  divide,
  equal,
  unequal,
  less,
  at_most,
  greater,
  at_least,
  both,
  either,
  smaller,
  larger,
  smaller_present,
  larger_present,
  negate,
  square,
  absolute,
  sign,
  opposite,
  is_na,
  is_nan,
  is_finite,
  is_infinite,
  root,
  floor,
  ceiling,
  truncate
};

enum class Costly {
  power,
  modulo,
  quotient,
  round,
  significant,
  exp,
  expm1,
  log,
  log1p,
  log2,
  log10,
  cos,
  sin,
  tan,
  cos_pi,
  sin_pi,
  tan_pi,
  acos,
  asin,
  atan,
  cosh,
  sinh,
  tanh,
  acosh,
  asinh,
  atanh,
  gamma,
  log_gamma,
  digamma,
  trigamma,
  logistic,
  log_logistic,
  logit,
  bell,
  log_bell,
  normal,
  log_normal
};

// NA wins over NaN, as in R.
GPUBLAS_HD inline double extreme(double x, double y, bool take_y) {
  return std::isnan(y) ? (is_missing(x) ? x : y) : take_y ? y : x;
}

GPUBLAS_HD inline double apply(Cheap function, double x, double y) {
  const auto truth = [=](bool value) {
    return std::isnan(x) || std::isnan(y) ? missing() : value ? 1 : 0;
  };
  switch (function) {
    case Cheap::add:
      return x + y;
    case Cheap::subtract:
      return x - y;
    case Cheap::multiply:
      return x * y;
    case Cheap::divide:
      return x / y;
    case Cheap::equal:
      return truth(x == y);
    case Cheap::unequal:
      return truth(x != y);
    case Cheap::less:
      return truth(x < y);
    case Cheap::at_most:
      return truth(x <= y);
    case Cheap::greater:
      return truth(x > y);
    case Cheap::at_least:
      return truth(x >= y);
    case Cheap::both:
      return x == 0 || y == 0 ? 0 : truth(true);
    case Cheap::either:
      return std::fabs(x) > 0 || std::fabs(y) > 0 ? 1 : truth(false);
    case Cheap::smaller:
      return extreme(x, y, y < x);
    case Cheap::larger:
      return extreme(x, y, y > x);
    case Cheap::smaller_present:
      return std::isnan(x) || y < x ? y : x;
    case Cheap::larger_present:
      return std::isnan(x) || y > x ? y : x;
    case Cheap::negate:
      return -x;
    case Cheap::square:
      return x * x;
    case Cheap::absolute:
      return std::fabs(x);
    case Cheap::sign:
      return x > 0 ? 1 : x < 0 ? -1 : x;
    case Cheap::opposite:
      return truth(x == 0);
    case Cheap::is_na:
      return std::isnan(x) ? 1 : 0;
    case Cheap::is_nan:
      return std::isnan(x) && !is_missing(x) ? 1 : 0;
    case Cheap::is_finite:
      return std::isfinite(x) ? 1 : 0;
    case Cheap::is_infinite:
      return std::isinf(x) ? 1 : 0;
    case Cheap::root:
      return std::isnan(x) ? x : std::sqrt(x);
    case Cheap::floor:
      return std::floor(x);
    case Cheap::ceiling:
      return std::ceil(x);
    default:
      return std::trunc(x);
  }
}

// Has the sign of y. One fused product leaves an exact rest while the quotient is off by at most 1.
GPUBLAS_HD inline double modulo(double x, double y) {
  const double whole = std::trunc(x / y);
  const bool is_near = std::fabs(whole) < 1e15 && !std::isinf(y);
  const double rest = is_near ? std::fma(-whole, y, x) : std::fmod(x, y);
  return rest != 0 && (rest < 0) != (y < 0) ? rest + y : rest;
}

GPUBLAS_HD inline double quotient(double x, double y) {
  const double ratio = x / y;
  if (!std::isfinite(ratio)) return ratio;
  if (std::isinf(y)) return x != 0 && (x < 0) != (y < 0) ? -1 : 0;
  return std::rint((x - modulo(x, y)) / y);
}

// Doubles hold the first few exactly, so products give them, and much sooner than pow().
GPUBLAS_HD inline double power_of_ten(double exponent) {
  constexpr int kLastExact = 22;
  if (!(exponent >= 0 && exponent <= kLastExact)) return std::pow(10.0, exponent);
  double power = 1;
  for (int k = static_cast<int>(exponent); k > 0; --k) power *= 10;
  return power;
}

// The nearer of the two candidates, as doubles; or the even one.
GPUBLAS_HD inline double round_to(double x, double digits) {
  const double places = std::floor(digits + 0.5);
  if (places == 0) return std::rint(x);
  if (places < -DBL_MAX_10_EXP) return std::isfinite(x) ? 0 : x;
  const double size = std::fabs(x);
  const double scale = power_of_ten(places);
  if (!(size * scale < 1e15)) return x;
  const double whole = std::floor(size * scale);
  const double below = whole / scale;
  const double above = std::ceil(size * scale) / scale;
  const double excess = (above - size) - (size - below);
  return std::copysign(excess > 0 || (excess == 0 && std::fmod(whole, 2.0) == 0) ? below : above,
                       x);
}

GPUBLAS_HD inline double round_significant(double x, double digits) {
  if (x == 0 || std::isinf(x) || digits > DBL_DECIMAL_DIG) return x;
  const double places = at_least(std::rint(digits), 1) - 1 - std::floor(std::log10(std::fabs(x)));
  const double scale = power_of_ten(std::fabs(places));
  if (std::isinf(scale)) return x;
  return places > 0 ? std::rint(x * scale) / scale : std::rint(x / scale) * scale;
}

// Exact at the multiples of a half.
GPUBLAS_HD inline double sin_pi(double x) {
  const double turn = std::remainder(x, 2.0);
  return std::sin(kPi * (std::fabs(turn) <= 0.5 ? turn : std::copysign(1.0, turn) - turn));
}

GPUBLAS_HD inline double cos_pi(double x) {
  return sin_pi(0.5 - std::fabs(std::remainder(x, 2.0)));
}

// Extends polygamma() to all numbers by reflection.
GPUBLAS_HD inline Polygamma any_polygamma(double x) {
  if (x > 0) return polygamma(x);
  if (x == std::floor(x)) return {NAN, HUGE_VAL};
  const Polygamma mirrored = polygamma(1 - x);
  const double ratio = kPi / sin_pi(x);
  return {mirrored.first - ratio * cos_pi(x), ratio * ratio - mirrored.second};
}

// The far tail, where the probability underflows, is the density times Mills's ratio.
GPUBLAS_HD inline double log_normal_probability(double x) {
  constexpr double kFarTail = -35;
  if (x > 0) return std::log1p(-normal_probability(-x));
  if (x > kFarTail) return std::log(normal_probability(x));
  const double s = 1 / (x * x);
  return -x * x / 2 - std::log(-x * std::sqrt(2 * kPi)) +
         std::log1p(-s * (1 - 3 * s * (1 - 5 * s * (1 - 7 * s * (1 - 9 * s)))));
}

GPUBLAS_HD inline double apply(Costly function, double x, double y) {
  if (function == Costly::power && (x == 1 || y == 0)) return 1;
  if (std::isnan(x) || std::isnan(y)) return x + y;
  switch (function) {
    case Costly::power: {
      const bool has_no_root = x < 0 && (std::isinf(y) || y != std::floor(y));
      return y == 2 ? x * x : has_no_root ? NAN : std::pow(x == 0 ? 0 : x, y);
    }
    case Costly::modulo:
      return modulo(x, y);
    case Costly::quotient:
      return quotient(x, y);
    case Costly::round:
      return round_to(x, y);
    case Costly::significant:
      return round_significant(x, y);
    case Costly::exp:
      return std::exp(x);
    case Costly::expm1:
      return std::expm1(x);
    case Costly::log:
      return std::log(x);
    case Costly::log1p:
      return std::log1p(x);
    case Costly::log2:
      return std::log2(x);
    case Costly::log10:
      return std::log10(x);
    case Costly::cos:
      return std::cos(x);
    case Costly::sin:
      return std::sin(x);
    case Costly::tan:
      return std::tan(x);
    case Costly::acos:
      return std::acos(x);
    case Costly::asin:
      return std::asin(x);
    case Costly::atan:
      return std::atan(x);
    case Costly::cosh:
      return std::cosh(x);
    case Costly::sinh:
      return std::sinh(x);
    case Costly::tanh:
      return std::tanh(x);
    case Costly::acosh:
      return std::acosh(x);
    case Costly::asinh:
      return std::asinh(x);
    case Costly::atanh:
      return std::atanh(x);
    case Costly::cos_pi:
      return cos_pi(x);
    case Costly::sin_pi:
      return sin_pi(x);
    case Costly::tan_pi:
      return cos_pi(x) == 0 ? NAN : sin_pi(x) / cos_pi(x);
    case Costly::gamma:
      return x == 0 ? NAN : std::tgamma(x);
    case Costly::log_gamma:
      return log_gamma(x);
    case Costly::digamma:
      return any_polygamma(x).first;
    case Costly::trigamma:
      return any_polygamma(x).second;
    case Costly::logistic:
      return 1 / (1 + std::exp(-x));
    case Costly::log_logistic:
      return (x < 0 ? x : 0) - std::log1p(std::exp(-std::fabs(x)));
    case Costly::logit:
      return std::log(x / (1 - x));
    case Costly::bell:
      return std::exp(-x * x / 2) / std::sqrt(2 * kPi);
    case Costly::log_bell:
      return -(x * x + std::log(2 * kPi)) / 2;
    case Costly::normal:
      return normal_probability(x);
    default:
      return log_normal_probability(x);
  }
}

// R's ifelse().
GPUBLAS_HD inline double choose(double test, double yes, double no) {
  return std::isnan(test) ? missing() : test != 0 ? yes : no;
}

}  // namespace gpublas::kernels
