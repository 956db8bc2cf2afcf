// Factorisations as base R defines them. They work in double precision, and leave their arguments
// as they are. Results have the precision of the argument.
#pragma once

#include "core/array.h"

namespace gpublas::dense {

// The upper factor, from the upper triangle.
Array cholesky(const Array& x);
// The inverse of R'R, from the upper triangle of R.
Array cholesky_inverse(const Array& factor);

// op(a)^-1 b, for one triangle of a.
Array triangular_solve(const Array& a, Uplo uplo, Trans trans, const Array& b, DataType type);

// An error if the reciprocal condition number is below `tolerance`.
Array solve(const Array& a, const Array& b, double tolerance, DataType type);

struct Determinant {
  double log_size = 0;
  int sign = 1;
};
Determinant determinant(const Array& x);

// In double precision, as LAPACK stores it, but with LINPACK's signs.
struct Reflectors {
  Array vectors;
  Array scales;
};
struct Householder {
  Reflectors q;
  bool doubtful;  // whether the earlier columns may leave less than `tolerance` of one's length
};
Householder householder(const Array& x, double tolerance);
// op(Q) y, for the first `count` reflectors.
Array reflect(const Reflectors& q, Index count, Trans trans, const Array& y);

// The values decrease. Vectors that were not asked for are empty.
struct Spectrum {
  Array values;
  Array left;
  Array right;
};
Spectrum symmetric_eigen(const Array& x, bool vectors);

enum class Vectors { none, thin, full };
Spectrum svd(const Array& x, Vectors vectors);

}  // namespace gpublas::dense
