// Host algebra on matrices that are small beside the p x p ones.
#pragma once

#include <vector>

#include "core/buffer.h"

namespace gpublas::gam {

// op(a) op(b)
HostMatrix product(Trans transa, const HostMatrix& a, Trans transb, const HostMatrix& b);

// Solves h x = g with each eigenvalue of the symmetric h replaced by its size, and by no less than
// `floor` times the largest.
std::vector<double> solve_made_positive(const HostMatrix& h, const std::vector<double>& g,
                                        double floor);

struct Eigenpairs {
  std::vector<double> values;
  HostMatrix vectors;
};

// In increasing order. Any entries of `beside` that do not fit are ignored.
Eigenpairs tridiagonal_eigenpairs(const std::vector<double>& diagonal,
                                  const std::vector<double>& beside);

// b = orthonormal * factor for a b of full column rank. The result is accurate for each row of b,
// however much the rows differ in size.
struct GradedQr {
  HostMatrix orthonormal;
  HostMatrix factor;
  HostMatrix inverse_factor;
};
GradedQr graded_qr(const HostMatrix& b);

// The columns of a Gram matrix that have less than `tolerance` of their sum of squares outside
// the span of the earlier ones.
std::vector<Index> dependent_columns(HostMatrix gram, double tolerance);

}  // namespace gpublas::gam
