// The observed curvature of a log likelihood, and how it changes.
#pragma once

#include "kernels/family.h"

namespace gpublas::kernels {

// The second and third derivatives of the mean in eta, as multiples of the first.
struct Bend {
  double second;
  double third;
};

GPUBLAS_HD inline Bend bend_of(const Link& link, double eta, const Mean& mean) {
  // Each is the first two derivatives of the log of the slope.
  const auto from = [](double slope, double change) { return Bend{slope, slope * slope + change}; };
  const double spread = 1 + eta * eta;
  switch (link.kind) {
    case Link::Kind::log:
      return from(1, 0);
    case Link::Kind::logit:
      return from(1 - 2 * mean.value, -2 * mean.slope);
    case Link::Kind::probit:
      return from(-eta, -1);
    case Link::Kind::cloglog:
      return from(-std::expm1(eta), -std::exp(eta));
    case Link::Kind::cauchit:
      return from(-2 * eta / spread, 2 * (spread - 2) / (spread * spread));
    case Link::Kind::inverse:
      return from(-2 / eta, 2 / (eta * eta));
    case Link::Kind::power:
      return from((1 / link.exponent - 1) / eta, (1 - 1 / link.exponent) / (eta * eta));
    default:
      return from(0, 0);
  }
}

// The slope of log_inverse_cloglog().
GPUBLAS_HD inline Jet hazard_share(const Jet& x) {
  return exp(x - exp(x) - log_inverse_cloglog(x));
}

// Minus half of the deviance's slope in the mean.
GPUBLAS_HD inline Jet score_of(Distribution distribution, double y, const Jet& mu, const Jet& a,
                               const Jet& b) {
  const Jet r = y - mu;
  switch (distribution) {
    case Distribution::gaussian:
      return r;
    case Distribution::binomial:
      return y / mu - (1 - y) / (1 - mu);
    case Distribution::poisson:
      return y / mu - 1;
    case Distribution::gamma:
      return r / (mu * mu);
    case Distribution::inverse_gaussian:
      return r / (mu * mu * mu);
    case Distribution::negative_binomial:
      return y / mu - (y + a) / (mu + a);
    case Distribution::tweedie:
      return r * exp(-a * log(mu));
    case Distribution::beta:
      return a * (std::log(y / (1 - y)) - digamma(mu * a) + digamma((1 - mu) * a));
    case Distribution::scaled_t:
      return (a + 1) * r / (a * b * b + r * r);
    case Distribution::ordered:
      return (std::isinf(a.value) ? Jet{} : exp(-softplus(mu - a))) -
             (std::isinf(b.value) ? Jet{} : exp(-softplus(b - mu)));
    default:
      return y == 0 ? -b * exp(a + b * mu)
                    : b * hazard_share(a + b * mu) + y - exp(mu) - hazard_share(mu);
  }
}

// With w the observed weight and s the score in eta, this writes w and its slope in eta. Given
// `changes` of the parameters, it writes the slopes of w and s along them.
struct Curvature {
  ResponseModel model;
  Observations rows;
  const double* eta;
  bool expected;  // for a variance function's expected weight in place of w
  const double* changes;
  MatrixView<double> out;

  GPUBLAS_HD void operator()(Index i, Index /*unused*/) const {
    const double prior = rows.weight(i);
    if (prior == 0) {
      out(0, i) = out(1, i) = 0;
      return;
    }
    const Response at = model.at(rows.y(i));
    const Mean mean = model.link.invert(eta[i]);
    const Bend bend = bend_of(model.link, eta[i], mean);
    const double m = mean.slope;
    const double* change = changes == nullptr ? nullptr : changes + model.pair(at.y);
    const Jet mu{mean.value, m, 0, m * bend.second};
    const Jet slope{m, m * bend.second, 0, m * bend.third};
    const Jet a{at.a, 0, change == nullptr ? 0 : change[0]};
    const Jet b{at.b, 0, change == nullptr ? 0 : change[1]};
    const Jet s = prior * slope * score_of(at.distribution, at.y, mu, a, b);
    if (expected) {
      // The score is (y - mu) / V, so its slope in y is 1 / V.
      const double step = std::fabs(mean.value) + std::fabs(at.y) + DBL_MIN;
      const Jet w =
          slope * (prior * slope * score_of(at.distribution, at.y + step, mu, a, b) - s) / step;
      out(0, i) = w.value;
      out(1, i) = w.a;
      return;
    }
    out(0, i) = change == nullptr ? -s.a : -s.ab;
    out(1, i) = change == nullptr ? -s.aa : s.b;
  }
};

// Replaces expected weights by observed ones, keeping each weight times its residual.
struct UseObserved {
  VectorView<const double> observed;
  double* weights;
  VectorView<double> residuals;

  GPUBLAS_HD void operator()(Index i, Index /*unused*/) const {
    const double least = DBL_EPSILON * weights[i];
    if (least == 0) return;
    const double weight = std::fabs(observed[i]) < least ? least : observed[i];
    residuals[i] *= weights[i] / weight;
    weights[i] = weight;
  }
};

}  // namespace gpublas::kernels
