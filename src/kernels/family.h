// Exponential families, and the per-row steps of iteratively reweighted least squares.
#pragma once

#include "core/backend.h"
#include "kernels/link.h"

namespace gpublas::kernels {

enum class Distribution { gaussian, binomial, poisson };

// Consecutive rows of the response. Null weights are ones.
struct Observations {
  Index first;
  Index count;
  const double* response;
  const double* weights;

  GPUBLAS_HD double y(Index i) const { return response[first + i]; }
  GPUBLAS_HD double weight(Index i) const { return weights == nullptr ? 1 : weights[first + i]; }
};

GPUBLAS_HD inline double x_log_y(double x, double y) { return x == 0 ? 0 : x * std::log(y); }

GPUBLAS_HD inline double log_factorial(double k) {
  if (k == 0 || k == 1) return 0;
#ifdef __GLIBC__
#ifndef __CUDA_ARCH__
  int sign = 0;  // plain lgamma writes this to a global, which threads would share
  return lgamma_r(k + 1, &sign);
#endif
#endif
  return std::lgamma(k + 1);
}

struct ExponentialFamily {
  Distribution distribution;
  Link link;
  double smallest_start;  // a positive mean for a Gaussian response that the link cannot take

  GPUBLAS_HD double starting_mean(double y, double weight) const {
    if (distribution == Distribution::binomial) return (weight * y + 0.5) / (weight + 1);
    if (distribution == Distribution::poisson) return y + 0.1;
    if (link == Link::log || link == Link::sqrt) return at_least(y, smallest_start);
    return link == Link::inverse && y == 0 ? smallest_start : y;
  }

  // Not positive where the mean is outside its range.
  GPUBLAS_HD double variance(double mu) const {
    if (distribution == Distribution::binomial) return mu * (1 - mu);
    return distribution == Distribution::poisson ? mu : 1;
  }

  GPUBLAS_HD double unit_deviance(double y, double mu) const {
    if (distribution == Distribution::binomial) {
      return 2 * (x_log_y(y, y / mu) + x_log_y(1 - y, (1 - y) / (1 - mu)));
    }
    if (distribution == Distribution::poisson) return 2 * (x_log_y(y, y / mu) - (y - mu));
    return (y - mu) * (y - mu);
  }

  // For the Gaussian, only the part that does not involve the scale.
  GPUBLAS_HD double log_density(double y, double mu, double weight) const {
    if (distribution == Distribution::binomial) {
      const double trials = std::rint(weight);
      const double successes = std::rint(weight * y);
      const double failures = trials - successes;
      return log_factorial(trials) - log_factorial(successes) - log_factorial(failures) +
             x_log_y(successes, mu) + x_log_y(failures, 1 - mu);
    }
    if (distribution == Distribution::poisson) {
      return weight * (x_log_y(y, mu) - mu - log_factorial(y));
    }
    return std::log(weight) / 2;
  }
};

struct StartPredictor {
  ExponentialFamily family;
  Observations rows;
  double* eta;

  GPUBLAS_HD void operator()(Index i, Index /*unused*/) const {
    eta[i] = apply_link(family.link, family.starting_mean(rows.y(i), rows.weight(i)));
  }
};

// Writes the expected weight and the working residual. Sums the deviance, which is NaN if a mean
// is outside its range.
struct Linearise {
  ExponentialFamily family;
  Observations rows;
  const double* eta;
  double* weights;
  VectorView<double> residuals;

  GPUBLAS_HD Sums operator()(Index i) const {
    const double prior = rows.weight(i);
    if (prior == 0) {
      weights[i] = residuals[i] = 0;
      return {};
    }
    const Mean mean = inverse_link(family.link, eta[i]);
    const double variance = family.variance(mean.value);
    weights[i] = prior * mean.slope * mean.slope / variance;
    residuals[i] = (rows.y(i) - mean.value) / mean.slope;
    return {variance > 0 ? prior * family.unit_deviance(rows.y(i), mean.value) : NAN};
  }
};

// Writes the mean and the deviance residual. Sums the log density.
struct Describe {
  ExponentialFamily family;
  Observations rows;
  const double* eta;
  double* means;
  double* residuals;

  GPUBLAS_HD Sums operator()(Index i) const {
    const double y = rows.y(i);
    const double prior = rows.weight(i);
    const double mu = means[i] = inverse_link(family.link, eta[i]).value;
    if (prior == 0) {
      residuals[i] = 0;
      return {};
    }
    residuals[i] =
        std::copysign(std::sqrt(at_least(prior * family.unit_deviance(y, mu), 0)), y - mu);
    return {family.log_density(y, mu, prior)};
  }
};

// eta = offset + level. A null offset is zero.
struct SetPredictor {
  const double* offset;
  double level;
  double* eta;

  GPUBLAS_HD void operator()(Index i, Index /*unused*/) const {
    eta[i] = offset == nullptr ? level : offset[i] + level;
  }
};

// Turns the working residual into the working response: the residual from coefficients of zero.
struct AddPredictor {
  const double* offset;
  const double* eta;
  VectorView<double> residuals;

  GPUBLAS_HD void operator()(Index i, Index /*unused*/) const {
    residuals[i] += offset == nullptr ? eta[i] : eta[i] - offset[i];
  }
};

// Sums w x and w.
struct WeightedTotal {
  const double* weights;
  VectorView<const double> x;

  GPUBLAS_HD Sums operator()(Index i) const { return {weights[i] * x[i], weights[i]}; }
};

}  // namespace gpublas::kernels
