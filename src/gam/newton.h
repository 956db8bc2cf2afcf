// Newton's method for a few parameters, on criteria that are flat or not convex in places.
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include "core/buffer.h"
#include "core/interrupt.h"

namespace gpublas::gam {

struct Derivatives {
  std::vector<double> gradient;
  HostMatrix hessian;

  Derivatives() = default;
  explicit Derivatives(Index count) : gradient(count), hessian(count, count) {}

  // this += factor * other
  void add(double factor, const Derivatives& other);
  // The derivatives in y, where x = jacobian * y.
  Derivatives pulled_back(const HostMatrix& jacobian) const;
  // In these parameters alone.
  Derivatives part(const std::vector<Index>& kept) const;
  double steepest() const;
};

// What counts as no change in a criterion that is on the scale of a log likelihood.
double negligible_change(double value);

// A step of bounded length that descends, and leaves flat parameters where they are.
std::vector<double> newton_step(const Derivatives& d, double negligible);

// A Point has `parameters`, a `value` and `derivatives`. An objective has
//   std::optional<Point> try_at(parameters), which need not fill in the derivatives, and
//   void differentiate(Point&).
template <typename Point>
struct Search {
  Point point;
  int steps = 0;
  bool converged = false;
};

// Halves the step until the criterion does not rise. Gives up once rises are mere rounding. So near
// the minimum that the whole step is short, rounding does not get to decide: the step is taken.
template <typename Objective, typename Point>
std::optional<Point> descend(Objective& objective, const Point& from, std::vector<double> step) {
  constexpr int kMostHalvings = 25;
  constexpr int kMostTinyRises = 3;
  constexpr double kShortStep = 1e-3;
  const bool is_short =
      std::all_of(step.begin(), step.end(), [](double x) { return std::fabs(x) < kShortStep; });
  int tiny_rises = 0;
  for (int halving = 0; halving < kMostHalvings && tiny_rises < kMostTinyRises; ++halving) {
    check_interrupt();
    std::vector<double> parameters = from.parameters;
    for (Index i = 0; i < length(step); ++i) {
      parameters[i] += step[i];
      step[i] /= 2;
    }
    std::optional<Point> trial = objective.try_at(parameters);
    if (!trial) continue;
    if (trial->value <= from.value) return trial;
    if (!(trial->value - from.value < negligible_change(from.value))) continue;
    if (is_short) return trial;
    ++tiny_rises;
  }
  return {};
}

// With no steps allowed, this only differentiates.
template <typename Objective, typename Point>
Search<Point> minimise(Objective& objective, Point start, int most_steps) {
  Search<Point> search{std::move(start)};
  Point& best = search.point;
  objective.differentiate(best);
  search.converged = best.parameters.empty();
  while (!search.converged && search.steps < most_steps) {
    const double negligible = negligible_change(best.value);
    const double before = best.value;
    std::optional<Point> next = descend(objective, best, newton_step(best.derivatives, negligible));
    ++search.steps;
    if (!next) {
      search.converged = true;  // no descent is possible in this arithmetic
      break;
    }
    best = std::move(*next);
    objective.differentiate(best);
    search.converged = best.value > before || (best.derivatives.steepest() <= negligible &&
                                               before - best.value <= negligible);
  }
  return search;
}

}  // namespace gpublas::gam
