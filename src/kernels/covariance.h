// Covariances as functions of distance, and the steps of a conditional draw.
#pragma once

#include "kernels/distance.h"

namespace gpublas::kernels {

// In the order of R's covariance_models.
enum class Model {
  exponential,
  gaussian,
  powered_exponential,
  matern,
  spherical,
  rational_quadratic,
  periodic
};

// The logarithm of a Matern correlation, as a Chebyshev series on each quarter of each octave. The
// table ends where the correlation underflows.
struct MaternTable {
  static constexpr int kTerms = 13;
  static constexpr int kParts = 4;
  static constexpr int kFirstOctave = -30;
  static constexpr double kStart = 1.0 / (1 << -kFirstOctave);

  const double* series = nullptr;
  int intervals = 0;

  // For h of at least kStart.
  GPUBLAS_HD double logarithm(double h) const {
    int octave = 0;
    const double place = (2 * std::frexp(h, &octave) - 1) * kParts;
    if (!(place < kParts)) return -h;
    const int part = static_cast<int>(place);
    const int interval = (octave - 1 - kFirstOctave) * kParts + part;
    if (interval >= intervals) return -HUGE_VAL;
    const double* terms = series + Index{interval} * kTerms;
    const double t = 2 * (place - part) - 1;
    double last = 0;
    double before = 0;
    for (int k = kTerms - 1; k > 0; --k) {
      const double next = 2 * t * last + (terms[k] - before);
      before = last;
      last = next;
    }
    return t * last + (terms[0] - before);
  }

  // Before the table, all that is left of 1 - correlation is a multiple of h^(2 shape).
  GPUBLAS_HD double operator()(double h, double shape) const {
    if (h >= kStart) return std::exp(logarithm(h));
    return 1 + std::expm1(logarithm(kStart)) * std::pow(h / kStart, 2 * shape);
  }
};

GPUBLAS_HD inline bool has_closed_form(double shape) {
  return shape == 0.5 || shape == 1.5 || shape == 2.5;
}

struct Component {
  Model model;
  double sill;
  double range;
  double shape;
  MaternTable table;

  GPUBLAS_HD double correlation(double distance) const {
    const double h = distance / range;
    switch (model) {
      case Model::exponential:
        return std::exp(-h);
      case Model::gaussian:
        return std::exp(-h * h);
      case Model::powered_exponential:
        return std::exp(-std::pow(h, shape));
      case Model::matern: {
        if (!has_closed_form(shape)) return table(h, shape);
        const double decay = std::exp(-h);
        return decay == 0 ? 0 : decay * (1 + (shape > 1 ? h : 0) + (shape > 2 ? h * h / 3 : 0));
      }
      case Model::spherical:
        return h >= 1 ? 0 : (1 - h) * (1 - h) * (1 + h / 2);
      case Model::rational_quadratic:
        return std::exp(-shape * std::log1p(h * h / (2 * shape)));
      default:
        return cos_pi(2 * h);
    }
  }
};

// The nugget is shared by all that lies in one place, and `error` is added on the diagonal alone.
struct Covariances {
  Distances distances;
  Component first;  // by value, which spares most models a load for each element
  VectorView<const Component> others;
  double variance;
  double error;
  Part part;
  Cells result;

  GPUBLAS_HD void operator()(Index i, Index j) const {
    if (!contains(part, i, j)) return;
    const double distance = distances(i, j);
    double sum = distance == 0 ? variance : distance > 0 ? 0 : distance;
    if (distance > 0) {
      sum = first.sill * first.correlation(distance);
      for (Index k = 0; k < others.size; ++k)
        sum += others[k].sill * others[k].correlation(distance);
    }
    result.set(i, j, i == j ? sum + error : sum);
  }
};

// Where each prediction site gets its noise: from itself, from an earlier site in the same place,
// or, at -1, from nowhere, because an exact observation lies there.
struct NoiseSources {
  const int* twins;
  const int* observed;  // null if observations have errors

  GPUBLAS_HD Index operator()(Index i) const {
    return observed != nullptr && observed[i] >= 0 ? -1 : twins[i];
  }
};

// Sites without noise of their own would make the conditional covariance singular. They get rows
// and columns of the identity, which leaves the others' factor as it would be without them.
struct IsolateSites {
  NoiseSources sources;
  Cells covariance;

  GPUBLAS_HD void operator()(Index i, Index j) const {
    if (sources(i) != i || sources(j) != j) covariance.set(i, j, i == j ? 1 : 0);
  }
};

// Each response has a column of means, and `each` columns of the rest.
struct ComposeDraws {
  NoiseSources sources;
  Cells means;
  Cells noise;
  Index each;
  Cells draws;

  GPUBLAS_HD void operator()(Index i, Index j) const {
    const Index source = sources(i);
    draws.set(i, j, means(i, j / each) + (source < 0 ? 0 : noise(source, j)));
  }
};

}  // namespace gpublas::kernels
