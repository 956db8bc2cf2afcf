// Sums of c_i |x - knot_i|^3, the radial part of a thin plate spline of one covariate. Running
// moments give each in a few steps, where the definition takes one for every knot.
#pragma once

#include <array>
#include <vector>

#include "core/buffer.h"

namespace gpublas::gam {

class CubicSums {
 public:
  // `coefficients` has a row for each knot, and a column for each function.
  CubicSums(const std::vector<double>& knots, MatrixView<const double> coefficients);

  // Writes the value of each function.
  void at(double x, double* values) const;

 private:
  // The sums of c_i d_i^p for p from 0 to 3, where d_i is the distance from a point.
  using Moments = std::array<double, 4>;
  static Moments moved_away(const Moments& m, double step);

  std::vector<double> knots_;  // in increasing order
  Index functions_;
  // [k][function]: of the knots before knot k, about the last of them; and of the rest, about the
  // first.
  std::vector<Moments> below_;
  std::vector<Moments> above_;
};

}  // namespace gpublas::gam
