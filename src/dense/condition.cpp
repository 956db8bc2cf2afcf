#include "dense/condition.h"

#include <cmath>

#include "core/error.h"
#include "dense/cells.h"
#include "dense/fold.h"
#include "kernels/catalogue.h"

namespace gpublas::dense {

double one_norm(const Array& x) {
  const Array sizes = Array::allocate(x.backend(), DataType::float64, 2, x.rows, x.cols);
  x.backend().for_each(x.rows, x.cols,
                       kernels::Elementwise<kernels::Cheap>{kernels::Cheap::absolute, cells_of(x),
                                                            constant(0), cells_of(sizes)});
  const Array sums = fold(kernels::Total::sum, sizes, Trans::no, false);
  return only_value(fold(kernels::Total::greatest, sums, Trans::no, false));
}

// Hager's ascent over the corners of the unit ball, with Higham's alternating vector as a
// safeguard.
double inverse_norm(Backend& backend, MatrixView<const double> lu) {
  constexpr int kMostSteps = 5;
  const Index n = lu.rows;
  const Structured<const double> lower{lu.data, n, n, lu.ld, Packing::full, n - 1, 0, Uplo::lower};
  const Structured<const double> upper{lu.data, n, n, lu.ld, Packing::full, 0, n - 1, Uplo::upper};
  const auto solve = [&](Trans trans, const std::vector<double>& b) {
    const Buffer<double> x(backend, b);
    for (const bool is_lower : {trans == Trans::no, trans == Trans::yes}) {
      backend.blas<double>().trsv(trans, is_lower ? Diag::unit : Diag::stored,
                                  is_lower ? lower : upper, x.view());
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
    const auto steepest = std::max_element(slopes.begin(), slopes.end(), [](double a, double b) {
      return std::fabs(a) < std::fabs(b);
    });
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
