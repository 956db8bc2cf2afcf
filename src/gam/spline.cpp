#include "gam/spline.h"

#include <algorithm>
#include <array>

#include "kernels/design.h"

namespace gpublas::gam {
namespace {

constexpr Index kOrder = kernels::kSplineOrder;
using Cubic = std::array<double, kOrder>;

// sum += (intercept + slope t) * factor
void add_product(Cubic& sum, double intercept, double slope, const Cubic& factor) {
  for (Index power = 0; power < kOrder; ++power) {
    sum[power] += intercept * factor[power] + (power > 0 ? slope * factor[power - 1] : 0);
  }
}

}  // namespace

CubicSplines::CubicSplines(const std::vector<double>& breaks) : knots_(breaks) {
  knots_.insert(knots_.begin(), kOrder - 1, breaks.front());
  knots_.insert(knots_.end(), kOrder - 1, breaks.back());
}

std::vector<double> CubicSplines::collocation_points() const {
  std::vector<double> points(size());
  for (Index i = 0; i < size(); ++i) {
    const double middle = knots_[i + 2];
    points[i] = middle + ((knots_[i + 1] - middle) + (knots_[i + 3] - middle)) / 3;
  }
  return points;
}

// The Cox-de Boor recurrence, on polynomials in t = (x - start) / width.
std::vector<double> CubicSplines::local_table() const {
  std::vector<double> table(cells() * kOrder * kOrder);
  for (Index cell = 0; cell < cells(); ++cell) {
    const double* start = &knots_[cell + kOrder - 1];
    const double width = start[1] - start[0];
    std::array<Cubic, kOrder> splines{Cubic{1}};
    for (Index degree = 1; degree < kOrder; ++degree) {
      std::array<Cubic, kOrder> raised{};
      for (Index s = 0; s < degree; ++s) {
        const double low = start[s + 1 - degree];
        const double high = start[s + 1];
        const double support = high - low;
        add_product(raised[s], (high - *start) / support, -width / support, splines[s]);
        add_product(raised[s + 1], (*start - low) / support, width / support, splines[s]);
      }
      splines = raised;
    }
    for (Index power = 0; power < kOrder; ++power) {
      for (Index s = 0; s < kOrder; ++s) {
        table[(cell * kOrder + power) * kOrder + s] = splines[s][power];
      }
    }
  }
  return table;
}

// The collocation matrix is banded and totally positive, so elimination needs no pivoting.
void CubicSplines::interpolate(HostMatrix& values) const {
  constexpr Index kReach = kOrder - 1;
  HostMatrix band(2 * kReach + 1, size());
  const auto entry = [&](Index i, Index j) -> double& { return band(kReach + j - i, i); };
  const std::vector<double> table = local_table();
  const std::vector<double> points = collocation_points();
  const double* breaks = &knots_[kReach];
  for (Index i = 0; i < size(); ++i) {
    const Index found = std::upper_bound(breaks + 1, breaks + cells(), points[i]) - breaks - 1;
    const Index cell = std::clamp(found, i - kReach, i);
    const double t = (points[i] - breaks[cell]) / (breaks[cell + 1] - breaks[cell]);
    for (Index s = 0; s < kOrder; ++s) {
      for (Index power = kReach; power >= 0; --power) {
        entry(i, cell + s) = entry(i, cell + s) * t + table[(cell * kOrder + power) * kOrder + s];
      }
    }
  }

  const auto reach = [&](Index i) { return std::min(i + kOrder, size()); };
  for (Index k = 0; k < size(); ++k) {
    for (Index i = k + 1; i < reach(k); ++i) {
      entry(i, k) /= entry(k, k);
      for (Index j = k + 1; j < reach(k); ++j) entry(i, j) -= entry(i, k) * entry(k, j);
    }
  }
  for (Index column = 0; column < values.cols; ++column) {
    double* x = &values(0, column);
    for (Index k = 0; k < size(); ++k) {
      for (Index i = k + 1; i < reach(k); ++i) x[i] -= entry(i, k) * x[k];
    }
    for (Index k = size() - 1; k >= 0; --k) {
      for (Index j = k + 1; j < reach(k); ++j) x[k] -= entry(k, j) * x[j];
      x[k] /= entry(k, k);
    }
  }
}

std::vector<double> CubicSplines::table_of(const HostMatrix& coefficients) const {
  const std::vector<double> local = local_table();
  std::vector<double> table(cells() * kOrder * coefficients.cols);
  for (Index line = 0; line < cells() * kOrder; ++line) {
    for (Index f = 0; f < coefficients.cols; ++f) {
      for (Index s = 0; s < kOrder; ++s) {
        table[line * coefficients.cols + f] +=
            local[line * kOrder + s] * coefficients(line / kOrder + s, f);
      }
    }
  }
  return table;
}

}  // namespace gpublas::gam
