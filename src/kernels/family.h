// The per-row steps of iteratively reweighted least squares.
#pragma once

#include "core/backend.h"
#include "kernels/distribution.h"

namespace gpublas::kernels {

// Consecutive rows of the response. Null weights are ones.
struct Observations {
  Index first;  // its place among all the rows
  Index count;
  const double* response;
  const double* weights;

  GPUBLAS_HD double y(Index i) const { return response[i]; }
  GPUBLAS_HD double weight(Index i) const { return weights == nullptr ? 1 : weights[i]; }
};

struct ResponseModel {
  Distribution distribution;
  Link link;
  const double* parameters;  // at least two
  bool quasi;                // only the mean and the variance are the distribution's

  // The scale then takes the place of the second parameter.
  GPUBLAS_HD bool has_scale() const {
    return quasi || distribution == Distribution::gaussian || distribution == Distribution::gamma ||
           distribution == Distribution::inverse_gaussian || distribution == Distribution::tweedie;
  }

  // Where the pair of parameters that y depends on starts.
  GPUBLAS_HD Index pair(double y) const {
    return distribution == Distribution::ordered ? static_cast<Index>(y) - 1 : 0;
  }
  GPUBLAS_HD Response at(double y) const {
    return {distribution, y, parameters[pair(y)], parameters[pair(y) + 1]};
  }
};

struct StartPredictor {
  ResponseModel model;
  Observations rows;
  double smallest_start;  // a positive mean, in place of one that the link cannot take
  double* eta;

  GPUBLAS_HD void operator()(Index i, Index /*unused*/) const {
    double mu = model.at(rows.y(i)).starting_mean(rows.weight(i));
    if (model.link.needs_positive_means()) mu = at_least(mu, smallest_start);
    if (model.link.kind == Link::Kind::inverse && mu == 0) mu = smallest_start;
    eta[i] = model.link.apply(mu);
  }
};

// Writes the expected weight and the working residual. Sums the deviance, which is NaN if a mean
// is outside its range.
struct Linearise {
  ResponseModel model;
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
    const Mean mean = model.link.invert(eta[i]);
    const Quadratic local = model.at(rows.y(i)).around(mean.value);
    weights[i] = prior * mean.slope * mean.slope * local.information;
    residuals[i] = local.residual / mean.slope;
    return {local.information > 0 ? prior * local.deviance : NAN};
  }
};

// Writes the mean and the deviance residual. Sums the log likelihood, and the part of Linearise's
// deviance that a saturated model has too.
struct Describe {
  ResponseModel model;
  Observations rows;
  double scale;
  const double* eta;
  double* means;
  double* residuals;

  GPUBLAS_HD Sums operator()(Index i) const {
    const double prior = rows.weight(i);
    const double mu = means[i] = model.link.invert(eta[i]).value;
    if (prior == 0) {
      residuals[i] = 0;
      return {};
    }
    const Response response = model.at(rows.y(i));
    const double least = response.least_deviance();
    const double deviance = at_least(response.around(mu).deviance - least, 0);
    residuals[i] = std::copysign(std::sqrt(prior * deviance), response.excess(mu));
    return {response.log_likelihood(mu, prior, scale), prior * least};
  }
};

// Sums the log likelihood of the rows that depend on one pair of parameters, as a Jet in that pair.
struct ParameterLikelihood {
  ResponseModel model;
  Observations rows;
  Index pair;
  double scale;
  const double* eta;

  GPUBLAS_HD Sums operator()(Index i) const {
    const double prior = rows.weight(i);
    if (prior == 0 || model.pair(rows.y(i)) != pair) return {};
    const Response response = model.at(rows.y(i));
    const double mu = model.link.invert(eta[i]).value;
    const Jet second{model.has_scale() ? scale : response.b, 0, 1};
    const Jet sum = model.quasi ? response.quasi_likelihood(mu, prior, second)
                                : response.likelihood(mu, prior, {response.a, 1}, second);
    return {sum.value, sum.a, sum.b, sum.aa, sum.ab, sum.bb};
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
