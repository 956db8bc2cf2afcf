// Predictions for the rows of a structured model matrix.
#pragma once

#include <vector>

#include "gam/design.h"

namespace gpublas::gam {

// Writes X b to `values` and, unless `covariance` is null, the roots of diag(X V X') to `errors`.
// All three are on the host.
void predict(Backend& backend, const DesignSpec& spec, const std::vector<double>& coefficients,
             const double* covariance, double* values, double* errors);

}  // namespace gpublas::gam
