// Log densities that have parameters of their own. T is double, or Jet for their derivatives.
#pragma once

#include "kernels/jet.h"

namespace gpublas::kernels {

// log(1 + exp(x))
template <typename T>
GPUBLAS_HD T softplus(const T& x) {
  return value_of(x) > 0 ? x + log1p(exp(-x)) : log1p(exp(x));
}

// log(1 - exp(-exp(x)))
template <typename T>
GPUBLAS_HD T log_inverse_cloglog(const T& x) {
  constexpr double kLinearBelow = -40;
  constexpr double kZeroAbove = 7;
  if (value_of(x) < kLinearBelow) return x;
  return value_of(x) > kZeroAbove ? T{} : log(-expm1(-exp(x)));
}

template <typename T>
GPUBLAS_HD T negative_binomial_density(double y, double mu, const T& size) {
  // For a small count, a product is quicker than the gamma functions and does not cancel.
  constexpr double kLongestProduct = 16;
  const T inverse = 1 / size;
  T rising{};  // log(Gamma(y + size) / (Gamma(size) size^y y!))
  if (y <= kLongestProduct && y == std::rint(y)) {
    T product{1};
    for (int j = 1; j < y; ++j) product = product * ((1 + j * inverse) / (j + 1));
    if (y > 1) rising = log(product);
  } else {
    rising = log_gamma(y + size) - log_gamma(size) - y * log(size) - log_factorial(y);
  }
  return rising + x_log_y(y, mu) - (y + size) * log1p(mu * inverse);
}

// For 1 < power < 2, y is the sum of a Poisson number j of gamma variables. The terms of the sum
// over j form a bell (Dunn and Smyth, 2005). Steps of up to half its standard deviation sum it to
// rounding error, so the work is bounded however large j is.
template <typename T>
GPUBLAS_HD T tweedie_density(double y, double mu, const T& power, const T& scale) {
  constexpr double kNegligible = -37;
  constexpr int kMostTerms = 200;
  const double log_mu = std::log(mu);
  const T log_rate = (2 - power) * log_mu - log(scale * (2 - power));
  if (y == 0) return -exp(log_rate);
  const T shape = (2 - power) / (power - 1);
  const T log_ratio = std::log(y) - (power - 1) * log_mu - log(scale * (power - 1));
  const T growth = log_rate + shape * log_ratio;

  const double p = value_of(power);
  const double mode = at_least(std::rint(std::pow(y, 2 - p) / (value_of(scale) * (2 - p))), 1);
  const double step = at_least(std::floor(std::sqrt(mode * (p - 1)) / 2), 1);
  const auto term = [&](double j) { return j * growth - log_gamma(j * shape) - log_factorial(j); };
  const T peak = term(mode);
  T sum{1};
  for (int side = -1; side <= 1; side += 2) {
    for (int k = 1; k <= kMostTerms && mode + side * k * step >= 1; ++k) {
      const T relative = term(mode + side * k * step) - peak;
      if (!(value_of(relative) > kNegligible)) break;
      sum = sum + exp(relative);
    }
  }
  return peak + log(sum * step) - exp(log_rate) - exp(log_ratio) - std::log(y);
}

template <typename T>
GPUBLAS_HD T beta_density(double y, double mu, const T& precision) {
  const T left = mu * precision;
  const T right = (1 - mu) * precision;
  return log_gamma(precision) - log_gamma(left) - log_gamma(right) + (left - 1) * std::log(y) +
         (right - 1) * std::log1p(-y);
}

template <typename T>
GPUBLAS_HD T scaled_t_density(double residual, const T& freedom, const T& sigma) {
  const T spread = freedom * sigma * sigma;
  return log_gamma((freedom + 1) / 2) - log_gamma(freedom / 2) - log(kPi * spread) / 2 -
         (freedom + 1) / 2 * log1p(residual * residual / spread);
}

// The chance that mu plus a logistic variable lies between the cuts, which may be infinite. As a
// product F(upper) (1 - F(lower)) (1 - exp(lower - upper)), it does not cancel in either tail.
template <typename T>
GPUBLAS_HD T ordered_density(double mu, const T& lower, const T& upper) {
  const bool has_lower = std::isfinite(value_of(lower));
  const bool has_upper = std::isfinite(value_of(upper));
  T sum{};
  if (has_lower) sum = sum - softplus(lower - mu);
  if (has_upper) sum = sum - softplus(mu - upper);
  return has_lower && has_upper ? sum + log(-expm1(lower - upper)) : sum;
}

// A count is positive with a chance whose complementary log-log is intercept + slope * log_rate,
// and then it is a truncated Poisson.
template <typename T>
GPUBLAS_HD T zero_inflated_density(double y, double log_rate, const T& intercept, const T& slope) {
  const T presence = intercept + slope * log_rate;
  if (y == 0) return -exp(presence);
  return log_inverse_cloglog(presence) +
         (y * log_rate - std::exp(log_rate) - log_inverse_cloglog(log_rate) - log_factorial(y));
}

}  // namespace gpublas::kernels
