// Iterative solvers, in double precision. kernels/krylov.h has their steps.
#pragma once

#include "sparse/plan.h"

namespace gpublas::sparse {

enum class Method { conjugate_gradients, stabilised_biconjugate, least_squares };

struct System {
  Operator& a;
  Trans trans;  // the matrix is op(a)
  // Vectors of doubles without gaps. `scales` multiply the residual, and are not used by LSQR.
  Array b;
  Array scales;
  double tolerance;
  Index most_iterations;
};

struct Outcome {
  Index iterations = 0;
  double residual = 0;  // |b - A x| / |b|, computed afresh
  bool converged = false;
  bool broke_down = false;
};

// Improves x in place.
Outcome solve(Method method, const System& system, const Array& x);

}  // namespace gpublas::sparse
