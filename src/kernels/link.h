// Link functions. Means and slopes stay a machine epsilon inside their range, as R's do, so that
// working weights never vanish.
#pragma once

#include <cfloat>

#include <gpublas/internal/special.h>

namespace gpublas::kernels {

struct Mean {
  double value;
  double slope;  // d mu / d eta
};

GPUBLAS_HD inline Mean probability(double value, double slope) {
  return {value > 1 - DBL_EPSILON ? 1 - DBL_EPSILON : at_least(value, DBL_EPSILON),
          at_least(slope, DBL_EPSILON)};
}

GPUBLAS_HD inline Mean logistic(double eta) {
  const double odds = std::exp(-std::fabs(eta));
  const double larger = 1 / (1 + odds);
  return probability(eta < 0 ? odds * larger : larger, odds * larger * larger);
}

GPUBLAS_HD inline Mean normal(double eta) {
  return probability(normal_probability(eta), std::exp(-eta * eta / 2) / std::sqrt(2 * kPi));
}

// Standard C++ has no normal quantile. From the centre, Newton's method on the distribution
// function approaches it monotonically.
GPUBLAS_HD inline double normal_quantile(double mu) {
  constexpr int kMostSteps = 50;
  double eta = 0;
  for (int i = 0; i < kMostSteps; ++i) {
    const Mean mean = normal(eta);
    const double step = (mu - mean.value) / mean.slope;
    eta += step;
    if (std::fabs(step) < FLT_EPSILON) break;
  }
  return eta;
}

struct Link {
  // R/bam-family.R lists the names in the same order.
  enum class Kind { identity, log, logit, probit, cloglog, cauchit, inverse, power };

  Kind kind;
  double exponent;  // of a power link: eta = mu^exponent

  GPUBLAS_HD bool needs_positive_means() const { return kind == Kind::log || kind == Kind::power; }

  GPUBLAS_HD Mean invert(double eta) const {
    switch (kind) {
      case Kind::log: {
        const double mu = at_least(std::exp(eta), DBL_EPSILON);
        return {mu, mu};
      }
      case Kind::logit:
        return logistic(eta);
      case Kind::probit:
        return normal(eta);
      case Kind::cloglog:
        return probability(-std::expm1(-std::exp(eta)), std::exp(eta - std::exp(eta)));
      case Kind::cauchit:
        return probability(std::atan2(1.0, -eta) / kPi, 1 / (kPi * (1 + eta * eta)));
      case Kind::inverse:
        return {1 / eta, -1 / (eta * eta)};
      case Kind::power: {
        const double mu = eta > 0 ? std::pow(eta, 1 / exponent) : NAN;
        return {mu, mu / (exponent * eta)};
      }
      default:
        return {eta, 1};
    }
  }

  GPUBLAS_HD double apply(double mu) const {
    switch (kind) {
      case Kind::log:
        return std::log(mu);
      case Kind::logit:
        return std::log(mu / (1 - mu));
      case Kind::probit:
        return normal_quantile(mu);
      case Kind::cloglog:
        return std::log(-std::log1p(-mu));
      case Kind::cauchit:
        return std::tan(kPi * (mu - 0.5));
      case Kind::inverse:
        return 1 / mu;
      case Kind::power:
        return std::pow(mu, exponent);
      default:
        return mu;
    }
  }
};

}  // namespace gpublas::kernels
