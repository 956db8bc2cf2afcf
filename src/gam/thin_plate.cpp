#include "gam/thin_plate.h"

#include <algorithm>

#include "blas/products.h"
#include "core/interrupt.h"
#include "core/threads.h"
#include "gam/cubic_sums.h"
#include "gam/lanczos.h"
#include "kernels/catalogue.h"

namespace gpublas::gam {
namespace {

bool is_cubic(const ThinPlate& spline) { return spline.knots.rows == 1 && spline.power == 3; }

// Its monomials are 1 and x.
HostMatrix evaluate_cubic(const ThinPlate& spline, const double* covariate, Index count) {
  const HostMatrix& c = spline.coefficients;
  const Index knots = spline.knots.cols;
  const CubicSums radial(spline.knots.values, {c.values.data(), knots, c.cols, c.rows});
  HostMatrix values(c.cols, count);
  parallel_ranges(count, 16 * kKiB, [&](Index first, Index end) {
    for (Index i = first; i < end; ++i) {
      const double x = covariate[i] - spline.shift[0];
      radial.at(x, &values(0, i));
      for (Index j = 0; j < c.cols; ++j) values(j, i) += c(knots, j) + x * c(knots + 1, j);
    }
  });
  return values;
}

}  // namespace

Matrix<double> evaluate(Backend& backend, const ThinPlate& spline,
                        const std::vector<const double*>& covariates, Index count) {
  if (is_cubic(spline)) return {backend, evaluate_cubic(spline, covariates[0], count)};
  const Matrix<double> points(backend, length(covariates), count);
  for (Index k = 0; k < points.rows(); ++k) {
    Buffer<double> copy;
    backend.for_each(count, 1,
                     kernels::Centre{visible(backend, covariates[k], count, copy), spline.shift[k],
                                     points.view().row(k)});
  }
  const Matrix<double> knots(backend, spline.knots);
  const Matrix<double> exponents(backend, spline.exponents);
  const Matrix<double> coefficients(backend, spline.coefficients);
  const Index lines = coefficients.rows();
  const Index most = std::min(count, ceil_div(backend.work_bytes(), lines * kBytes<double>));
  const Matrix<double> tile(backend, lines, most);
  Matrix<double> result(backend, coefficients.cols(), count);
  for (Index first = 0; first < count; first += most) {
    check_interrupt();
    const Index rows = std::min(most, count - first);
    const MatrixView<double> values = tile.view().col_range(0, rows);
    backend.for_each(lines, rows,
                     kernels::ThinPlateValues{points.view().col_range(first, rows), knots.view(),
                                              exponents.view(), spline.power, values});
    blas::Products<double>{backend}.gemm(Trans::yes, Trans::no, 1, coefficients.view(), values, 0,
                                         result.view().col_range(first, rows));
  }
  return result;
}

Eigenpairs leading_modes(Backend& backend, const ThinPlate& spline, Index count) {
  const Index order = spline.knots.cols;
  if (is_cubic(spline)) {
    const auto multiply = [&](VectorView<const double> x, VectorView<double> y) {
      const CubicSums sums(spline.knots.values, {x.data, order, 1, order});
      for (Index i = 0; i < order; ++i) sums.at(spline.knots.values[i], &y[i]);
    };
    return largest_eigenpairs(backend.host(), order, multiply, count);
  }
  const Matrix<double> knots(backend, spline.knots);
  const Matrix<double> radial(backend, knots.cols(), knots.cols());
  backend.for_each(
      knots.cols(), knots.cols(),
      kernels::ThinPlateValues{knots.view(), knots.view(), {}, spline.power, radial.view()});
  const auto multiply = [&](VectorView<const double> x, VectorView<double> y) {
    blas::Products<double>{backend}.gemv(Trans::yes, 1, radial.view(), x, 0, y);
  };
  return largest_eigenpairs(backend, order, multiply, count);
}

}  // namespace gpublas::gam
