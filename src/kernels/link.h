// Link functions. Means and slopes stay a machine epsilon inside their range, as R's do, so that
// working weights never vanish.
#pragma once

#include <cfloat>
#include <cmath>

#include "core/types.h"

namespace gpublas::kernels {

enum class Link { identity, log, logit, probit, cloglog, cauchit, sqrt, inverse };

constexpr double kPi = 3.14159265358979323846;

struct Mean {
  double value;
  double slope;  // d mu / d eta
};

GPUBLAS_HD inline double at_least(double x, double floor) { return x < floor ? floor : x; }

GPUBLAS_HD inline Mean probability(double value, double slope) {
  return {value > 1 - DBL_EPSILON ? 1 - DBL_EPSILON : at_least(value, DBL_EPSILON),
          at_least(slope, DBL_EPSILON)};
}

GPUBLAS_HD inline Mean inverse_link(Link link, double eta) {
  switch (link) {
    case Link::log: {
      const double mu = at_least(std::exp(eta), DBL_EPSILON);
      return {mu, mu};
    }
    case Link::logit: {
      const double odds = std::exp(-std::fabs(eta));
      const double larger = 1 / (1 + odds);
      return probability(eta < 0 ? odds * larger : larger, odds * larger * larger);
    }
    case Link::probit:
      return probability(std::erfc(-eta / std::sqrt(2.0)) / 2,
                         std::exp(-eta * eta / 2) / std::sqrt(2 * kPi));
    case Link::cloglog:
      return probability(-std::expm1(-std::exp(eta)), std::exp(eta - std::exp(eta)));
    case Link::cauchit:
      return probability(std::atan2(1.0, -eta) / kPi, 1 / (kPi * (1 + eta * eta)));
    case Link::sqrt:
      return {eta > 0 ? eta * eta : NAN, 2 * eta};
    case Link::inverse:
      return {1 / eta, -1 / (eta * eta)};
    default:
      return {eta, 1};
  }
}

// Standard C++ has no normal quantile. From the centre, Newton's method on the distribution
// function approaches it monotonically.
GPUBLAS_HD inline double normal_quantile(double mu) {
  constexpr int kMostSteps = 50;
  double eta = 0;
  for (int i = 0; i < kMostSteps; ++i) {
    const Mean mean = inverse_link(Link::probit, eta);
    const double step = (mu - mean.value) / mean.slope;
    eta += step;
    if (std::fabs(step) < FLT_EPSILON) break;
  }
  return eta;
}

GPUBLAS_HD inline double apply_link(Link link, double mu) {
  switch (link) {
    case Link::log:
      return std::log(mu);
    case Link::logit:
      return std::log(mu / (1 - mu));
    case Link::probit:
      return normal_quantile(mu);
    case Link::cloglog:
      return std::log(-std::log1p(-mu));
    case Link::cauchit:
      return std::tan(kPi * (mu - 0.5));
    case Link::sqrt:
      return std::sqrt(mu);
    case Link::inverse:
      return 1 / mu;
    default:
      return mu;
  }
}

}  // namespace gpublas::kernels
