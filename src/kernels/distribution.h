// Response distributions, for one observation of unit weight.
#pragma once

#include "kernels/density.h"
#include "kernels/link.h"

namespace gpublas::kernels {

// The parameters are on the right. R/bam-family.R lists the names in the same order.
enum class Distribution {
  gaussian,
  binomial,
  poisson,
  gamma,
  inverse_gaussian,
  negative_binomial,  // size
  tweedie,            // power
  beta,               // precision
  scaled_t,           // degrees of freedom, sigma
  ordered,            // the cuts around the classes 1, 2, ..., from -Inf to Inf
  zero_inflated       // intercept, slope
};

// A quadratic model of the log likelihood in the mean.
struct Quadratic {
  double information;  // the expected curvature; not positive if the mean is out of range
  double residual;     // the slope divided by that
  double deviance;     // without the saturated likelihood where finding that needs a search
};

// x / (exp(x) - 1)
GPUBLAS_HD inline double over_expm1(double x) {
  return x == 0 ? 1 : std::isinf(x) ? 0 : x / std::expm1(x);
}

struct Response {
  Distribution distribution;
  double y;
  double a;  // the distribution's first two parameters, or the cuts on either side of y
  double b;

  GPUBLAS_HD double starting_mean(double weight) const {
    switch (distribution) {
      case Distribution::binomial:
        return (weight * y + 0.5) / (weight + 1);
      case Distribution::poisson:
        return y + 0.1;
      case Distribution::gaussian:
      case Distribution::scaled_t:
      case Distribution::beta:
        return y;
      case Distribution::negative_binomial:
        return y == 0 ? 1. / 6 : y;
      case Distribution::ordered:
        return std::isinf(a) ? b - 0.5 : std::isinf(b) ? a + 0.5 : (a + b) / 2;
      case Distribution::zero_inflated:
        return std::log(y == 0 ? 0.2 : y);
      default:
        return y == 0 ? 0.1 : y;
    }
  }

  // With the parameters `first` and `second` for a and b. The Tweedie's second is the scale.
  template <typename T>
  GPUBLAS_HD T density(double mu, const T& first, const T& second) const {
    switch (distribution) {
      case Distribution::negative_binomial:
        return negative_binomial_density(y, mu, first);
      case Distribution::tweedie:
        return tweedie_density(y, mu, first, second);
      case Distribution::beta:
        return beta_density(y, mu, first);
      case Distribution::scaled_t:
        return scaled_t_density(y - mu, first, second);
      case Distribution::ordered:
        return ordered_density(mu, first, second);
      default:
        return zero_inflated_density(y, mu, first, second);
    }
  }

  GPUBLAS_HD Quadratic around(double mu) const {
    const double r = y - mu;
    const double positive = mu > 0 ? mu : NAN;
    switch (distribution) {
      case Distribution::gaussian:
        return {1, r, r * r};
      case Distribution::binomial:
        return {1 / (mu * (1 - mu)), r,
                2 * (x_log_y(y, y / mu) + x_log_y(1 - y, (1 - y) / (1 - mu)))};
      case Distribution::poisson:
        return {1 / positive, r, 2 * (x_log_y(y, y / mu) - r)};
      case Distribution::gamma:
        return {1 / (positive * mu), r,
                at_least(2 * (r / mu - std::log((y == 0 ? 1 : y) / mu)), 0)};
      case Distribution::inverse_gaussian:
        return {1 / (positive * mu * mu), r, r * r / (y * mu * mu)};
      case Distribution::negative_binomial:
        return {1 / (positive * (1 + mu / a)), r,
                2 * (x_log_y(y, at_least(y, 1) / mu) - (y + a) * std::log1p(r / (mu + a)))};
      case Distribution::tweedie:
        return around_tweedie(positive);
      case Distribution::beta:
        return around_beta(mu < 1 ? positive : NAN);
      case Distribution::scaled_t:
        return {(a + 1) / ((a + 3) * b * b), (a + 3) * r / (a + r * r / (b * b)),
                (a + 1) * std::log1p(r * r / (a * b * b))};
      case Distribution::ordered:
        return around_ordered(mu);
      default:
        return around_zero_inflated(mu);
    }
  }

  GPUBLAS_HD Quadratic around_tweedie(double mu) const {
    const double power = std::pow(mu, 1 - a);
    const double saturated = std::pow(y, 2 - a) / ((1 - a) * (2 - a));
    return {power / mu, y - mu,
            at_least(2 * (saturated + power * (y / (a - 1) + mu / (2 - a))), 0)};
  }

  GPUBLAS_HD Quadratic around_beta(double mu) const {
    const Polygamma left = polygamma(mu * a);
    const Polygamma right = polygamma((1 - mu) * a);
    const double information = a * a * (left.second + right.second);
    const double slope = a * (std::log(y / (1 - y)) - left.first + right.first);
    return {information, slope / information, -2 * beta_density(y, mu, a)};
  }

  // As in mgcv, this family takes the observed curvature, which is never negative.
  GPUBLAS_HD Quadratic around_ordered(double mu) const {
    const Mean above_lower = logistic(mu - a);
    const Mean below_upper = logistic(b - mu);
    const double information = above_lower.slope + below_upper.slope;
    return {information, (below_upper.value - above_lower.value) / information,
            -2 * ordered_density(mu, a, b)};
  }

  GPUBLAS_HD Quadratic around_zero_inflated(double log_rate) const {
    const double rate = std::exp(log_rate);
    const double hazard = std::exp(a + b * log_rate);
    const double positive_mean = rate + over_expm1(rate);
    const double hazard_part = over_expm1(hazard);
    const double information =
        at_least(-std::expm1(-hazard) * positive_mean * (1 - over_expm1(rate)) +
                     (hazard_part == 0 ? 0 : b * b * hazard * hazard_part),
                 DBL_EPSILON);
    const double slope = y == 0 ? -b * hazard : b * hazard_part + y - positive_mean;
    return {information, slope / information, -2 * zero_inflated_density(y, log_rate, a, b)};
  }

  // The least value of around().deviance, by the secant method on an unbounded scale.
  GPUBLAS_HD double least_deviance() const {
    constexpr int kMostSteps = 100;
    constexpr double kTolerance = 1e-7;
    const bool is_beta = distribution == Distribution::beta;
    if (!is_beta && (distribution != Distribution::zero_inflated || y == 0)) return 0;
    double t = std::log(is_beta ? (y * a + 0.5) / ((1 - y) * a + 0.5) : y);
    double step = 0;
    double last_slope = 0;
    for (int i = 0;; ++i) {
      const Mean mean = is_beta ? logistic(t) : Mean{t, 1};
      const Quadratic here = around(mean.value);
      const double slope = here.information * here.residual;
      step = i == 0 ? here.residual / mean.slope : step * slope / (last_slope - slope);
      if (!(std::fabs(step) > kTolerance) || i == kMostSteps) return here.deviance;
      step = std::fmax(-1.0, std::fmin(step, 1.0));
      t += step;
      last_slope = slope;
    }
  }

  // Has the sign of a deviance residual.
  GPUBLAS_HD double excess(double mu) const {
    if (distribution == Distribution::ordered) return (a + b) / 2 - mu;
    if (distribution != Distribution::zero_inflated) return y - mu;
    return y + std::expm1(-std::exp(a + b * mu)) * (std::exp(mu) + over_expm1(std::exp(mu)));
  }

  GPUBLAS_HD Jet quasi_likelihood(double mu, double weight, const Jet& scale) const {
    return -(weight * around(mu).deviance / scale + log(scale / weight)) / 2;
  }

  // The log likelihood that parameters are estimated from. Unlike R's AIC, this takes a weight to
  // divide the scale of a gamma or inverse Gaussian variable.
  GPUBLAS_HD Jet likelihood(double mu, double weight, const Jet& first, const Jet& second) const {
    switch (distribution) {
      case Distribution::gaussian:
        return quasi_likelihood(mu, weight, second) - std::log(2 * kPi) / 2;
      case Distribution::inverse_gaussian:
        return quasi_likelihood(mu, weight, second) - std::log(2 * kPi * y * y * y) / 2;
      case Distribution::gamma: {
        const Jet shape = weight / second;
        return shape * (log(shape * (y / mu)) - y / mu) - log_gamma(shape) - std::log(y);
      }
      case Distribution::binomial:
      case Distribution::poisson:
        return {log_likelihood(mu, weight, 1)};
      default:
        return weight * density(mu, first, second);
    }
  }

  // What the observation adds to the log likelihood in R's AIC. For the two Gaussians that is only
  // the part that does not involve the scale.
  GPUBLAS_HD double log_likelihood(double mu, double weight, double scale) const {
    switch (distribution) {
      case Distribution::gaussian:
        return std::log(weight) / 2;
      case Distribution::inverse_gaussian:
        return -1.5 * weight * std::log(y);
      case Distribution::binomial: {
        const double trials = std::rint(weight);
        const double successes = std::rint(weight * y);
        const double failures = trials - successes;
        return log_factorial(trials) - log_factorial(successes) - log_factorial(failures) +
               x_log_y(successes, mu) + x_log_y(failures, 1 - mu);
      }
      case Distribution::poisson:
        return weight * (x_log_y(y, mu) - mu - log_factorial(y));
      case Distribution::gamma: {
        const double ratio = y / (mu * scale);
        return weight * (std::log(ratio) / scale - ratio - std::log(y) - log_gamma(1 / scale));
      }
      default:
        return weight * density(mu, a, distribution == Distribution::tweedie ? scale : b);
    }
  }
};

}  // namespace gpublas::kernels
