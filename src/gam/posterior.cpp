#include "gam/posterior.h"

#include <cfloat>
#include <cmath>
#include <numeric>

#include "blas/products.h"
#include "core/error.h"
#include "dense/copy.h"
#include "gam/small_algebra.h"
#include "kernels/catalogue.h"

namespace gpublas::gam {
namespace {

// A column of the factor that is next to nothing holds only the lift along a null direction, which
// would count towards the rank in mgcv's tests.
Matrix<double> upper_without_lift(const Matrix<double>& lower, const std::vector<double>& sizes) {
  constexpr double kNothing = 1e-8;
  Backend& backend = lower.backend();
  const Index p = lower.rows();
  blas::Products<double>{backend}.rescale(0, lower.view().block(0, 1, p - 1, p - 1), Part::upper);
  const Matrix<double> squares = dense::zeros(backend, p, 1);
  backend.for_each(p, 1,
                   kernels::AddColumnProducts{lower.view(), lower.view(), squares.view().data});
  Matrix<double> upper(backend, p, p);
  backend.for_each(p, p,
                   kernels::UpperFactor{lower.view(), Buffer<double>(backend, sizes).data(),
                                        squares.view().data, kNothing, upper.view()});
  return upper;
}

// X'WX is singular with any random effect, and cuSOLVER has no pivoted Cholesky. Raising the unit
// diagonal by as much as its rounding error makes the plain one succeed.
Matrix<double> semidefinite_root(Backend& backend, MatrixView<const double> a) {
  constexpr double kLargestLift = 1e-6;
  constexpr double kLiftGrowth = 16;
  const Index p = a.rows;
  std::vector<double> sizes = dense::to_host(backend, a.diagonal());
  std::vector<double> scale(p);
  for (Index i = 0; i < p; ++i) {
    sizes[i] = std::sqrt(std::max(sizes[i], 0.0));
    scale[i] = sizes[i] > 0 ? 1 / sizes[i] : 0;
  }
  const Matrix<double> lower(backend, p, p);
  double lift = static_cast<double>(p) * DBL_EPSILON;
  while (lift < kLargestLift) {
    backend.for_each(
        p, p,
        kernels::Equilibrate{
            a, Buffer<double>(backend, scale).data(), 1 + lift, {0, 0, p}, lower.view()});
    if (backend.solver().cholesky(lower.view(), Uplo::lower) == 0) {
      return upper_without_lift(lower, sizes);
    }
    lift *= kLiftGrowth;
  }
  fail(Fault::numeric, "X'WX is not positive semidefinite: the family gave negative weights.");
}

}  // namespace

HostMatrix coefficient_slopes(const Penalty& penalty, const Trial& trial) {
  const Matrix<double> slopes =
      trial.solution.in_model(penalty, trial.sensitivity->coefficient_slopes().view());
  return product(Trans::no, slopes.to_host(), Trans::no, trial.jacobian);
}

Posterior summarise(const RowSums& sums, const Penalty& penalty, const CriterionSpec& spec,
                    const Trial& optimum) {
  Backend& backend = sums.products.backend();
  const blas::Products<double> products{backend};
  const Index p = penalty.rotation().rows();
  const MatrixView<const double> information = sums.products.view().block(0, 0, p, p);

  Posterior result;
  const Solution& solution = optimum.solution;
  const MatrixView<const double> inverse = optimum.sensitivity->inverse().view();
  result.bayesian = solution.covariance_in_model(penalty, inverse);
  result.frequentist = solution.covariance_in_model(
      penalty, less_penalised(backend, inverse, solution.penalty.diagonal).view());
  result.sensitivity = coefficient_slopes(penalty, optimum);

  const auto times_information = [&](const Matrix<double>& x) {
    const Matrix<double> diagonal = dense::zeros(backend, p, 1);
    backend.for_each(p, 1, kernels::AddColumnProducts{x.view(), information, diagonal.view().data});
    return diagonal.to_host().values;
  };
  result.edf = times_information(result.bayesian);
  result.edf1 = times_information(result.frequentist);
  for (Index i = 0; i < p; ++i) result.edf1[i] = 2 * result.edf[i] - result.edf1[i];

  const double residual_df =
      spec.observations - std::accumulate(result.edf.begin(), result.edf.end(), 0.0);
  result.scale = spec.estimates_scale() ? optimum.solution.rss / residual_df : spec.scale;
  for (const MatrixView<double> covariance : {result.bayesian.view(), result.frequentist.view()}) {
    products.rescale(result.scale, covariance);
    products.mirror(covariance, Uplo::lower);
  }
  result.root = semidefinite_root(backend, information);
  return result;
}

}  // namespace gpublas::gam
