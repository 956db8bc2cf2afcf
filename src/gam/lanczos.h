// A few eigenpairs of a large symmetric matrix.
#pragma once

#include "gam/small_algebra.h"

namespace gpublas::gam {

// The `count` eigenvalues of largest size, which must be distinct, in increasing order. The
// vectors' signs are the same on every back end.
Eigenpairs largest_eigenpairs(Backend& backend, MatrixView<const double> a, Index count);

}  // namespace gpublas::gam
