#include "gam/newton.h"

#include "gam/small_algebra.h"

namespace gpublas::gam {
namespace {

constexpr double kRootEpsilon = 1.5e-8;
// Beyond this size the criterion no longer loosens the tolerance, or large data would stop early.
constexpr double kLargestYardstick = 1e6;
constexpr double kFreezeShare = 0.1;
constexpr double kLongestStep = 5;

double largest(const std::vector<double>& x) {
  double size = 0;
  for (const double value : x) size = std::max(size, std::fabs(value));
  return size;
}

}  // namespace

void Derivatives::add(double factor, const Derivatives& other) {
  for (Index j = 0; j < length(other.gradient); ++j) {
    gradient[j] += factor * other.gradient[j];
    for (Index i = 0; i < length(other.gradient); ++i)
      hessian(i, j) += factor * other.hessian(i, j);
  }
}

Derivatives Derivatives::pulled_back(const HostMatrix& jacobian) const {
  HostMatrix slopes(length(gradient), 1);
  slopes.values = gradient;
  Derivatives result;
  result.gradient = product(Trans::yes, jacobian, Trans::no, slopes).values;
  result.hessian =
      product(Trans::yes, jacobian, Trans::no, product(Trans::no, hessian, Trans::no, jacobian));
  return result;
}

Derivatives Derivatives::part(const std::vector<Index>& kept) const {
  Derivatives result(length(kept));
  for (Index j = 0; j < length(kept); ++j) {
    result.gradient[j] = gradient[kept[j]];
    for (Index i = 0; i < length(kept); ++i) result.hessian(i, j) = hessian(kept[i], kept[j]);
  }
  return result;
}

double Derivatives::steepest() const { return largest(gradient); }

double negligible_change(double value) {
  return kRootEpsilon * std::min(std::fabs(value) + 1, kLargestYardstick);
}

// A parameter on which the criterion is flat, such as that of a linear or null term far towards
// infinity, is frozen: its step would be a ratio of rounding errors.
std::vector<double> newton_step(const Derivatives& d, double negligible) {
  const double flat = kFreezeShare * negligible;
  std::vector<Index> active;
  for (Index i = 0; i < length(d.gradient); ++i) {
    if (std::fabs(d.gradient[i]) > flat || std::fabs(d.hessian(i, i)) > flat) active.push_back(i);
  }
  std::vector<double> step(d.gradient.size());
  if (active.empty()) return step;
  const Derivatives part = d.part(active);
  const std::vector<double> ascent = solve_made_positive(part.hessian, part.gradient, kRootEpsilon);
  const double shrink = std::max(1.0, largest(ascent) / kLongestStep);
  for (Index j = 0; j < length(active); ++j) step[active[j]] = -ascent[j] / shrink;
  return step;
}

}  // namespace gpublas::gam
