// Cubic B-splines over increasing break points, with fourfold knots at both ends.
#pragma once

#include <vector>

#include "core/buffer.h"

namespace gpublas::gam {

class CubicSplines {
 public:
  explicit CubicSplines(const std::vector<double>& breaks);

  Index cells() const { return length(knots_) - 7; }
  Index size() const { return cells() + 3; }

  // The Greville points, at which interpolation is always well posed.
  std::vector<double> collocation_points() const;

  // Replaces each column's values at the collocation points by its B-spline coefficients.
  void interpolate(HostMatrix& values) const;

  // The four splines that are nonzero in each cell, as cubics in the position there:
  // table[cell][power][spline].
  std::vector<double> local_table() const;

  // The same for the functions whose coefficients are the columns: table[cell][power][function].
  std::vector<double> table_of(const HostMatrix& coefficients) const;

 private:
  std::vector<double> knots_;
};

}  // namespace gpublas::gam
