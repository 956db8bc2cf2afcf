// A few eigenpairs of a large symmetric matrix.
#pragma once

#include <functional>

#include "gam/small_algebra.h"

namespace gpublas::gam {

// Writes the product of the matrix and x to y.
using Multiplier = std::function<void(VectorView<const double> x, VectorView<double> y)>;

// The `count` eigenvalues of largest size, which must be distinct, in increasing order. The
// vectors' signs are the same on every back end.
Eigenpairs largest_eigenpairs(Backend& backend, Index order, const Multiplier& multiply,
                              Index count);

}  // namespace gpublas::gam
