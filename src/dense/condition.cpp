#include "dense/condition.h"

#include <algorithm>
#include <cmath>

#include "core/error.h"

namespace gpublas::dense {

// Hager's ascent over the corners of the unit ball, with Higham's alternating vector as a
// safeguard.
double inverse_norm(Backend& backend, MatrixView<const double> lu) {
  constexpr int kMostSteps = 5;
  const Index n = lu.rows;
  const auto solve = [&](Trans trans, const std::vector<double>& b) {
    const Buffer<double> x(backend, b);
    for (const bool is_lower : {trans == Trans::no, trans == Trans::yes}) {
      backend.blas<double>().trsv(trans, is_lower ? Diag::unit : Diag::stored,
                                  triangular(lu, is_lower ? Uplo::lower : Uplo::upper), x.view());
    }
    return x.to_host();
  };
  const auto size_of = [](const std::vector<double>& x) {
    double sum = 0;
    for (const double value : x) sum += std::fabs(value);
    return std::isnan(sum) ? HUGE_VAL : sum;
  };

  std::vector<double> x(n, 1 / static_cast<double>(n));
  double best = 0;
  for (int step = 0; step < kMostSteps; ++step) {
    x = solve(Trans::no, x);
    if (size_of(x) <= best) break;
    best = size_of(x);
    for (double& value : x) value = std::copysign(1.0, value);
    const std::vector<double> slopes = solve(Trans::yes, x);
    const auto steepest = std::ranges::max_element(
        slopes, [](double a, double b) { return std::fabs(a) < std::fabs(b); });
    x.assign(n, 0);
    x[steepest - slopes.begin()] = 1;
  }
  for (Index i = 0; i < n; ++i) {
    x[i] = (i % 2 == 0 ? 1 : -1) * (1 + static_cast<double>(i) / static_cast<double>(n));
  }
  return std::max(best, size_of(solve(Trans::no, x)) / size_of(x));
}

void check_condition(double reciprocal, double tolerance, const std::string& subject) {
  if (reciprocal < tolerance || reciprocal == 0) {
    fail(Fault::numeric, subject,
         " is computationally singular: its reciprocal condition number is ", reciprocal, ".");
  }
}

}  // namespace gpublas::dense
