// Thin plate regression splines (Wood, 2003).
#pragma once

#include <vector>

#include "gam/small_algebra.h"

namespace gpublas::gam {

// Knots and monomials have one column each, and take the covariates less their `shift`.
struct ThinPlate {
  std::vector<double> shift;
  HostMatrix knots;
  HostMatrix exponents;
  int power = 0;
  HostMatrix coefficients;  // a row for each knot and monomial, and a column for each function
};

// The functions at `count` points, with a column for each point. `covariates` are on the host.
Matrix<double> evaluate(Backend& backend, const ThinPlate& spline,
                        const std::vector<const double*>& covariates, Index count);

// Of the radial functions at the knots: the `count` of largest size, in increasing order.
Eigenpairs leading_modes(Backend& backend, const ThinPlate& spline, Index count);

}  // namespace gpublas::gam
