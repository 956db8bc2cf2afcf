#include "gam/thin_plate.h"

#include <algorithm>

#include "blas/products.h"
#include "core/interrupt.h"
#include "gam/lanczos.h"
#include "gam/row_data.h"
#include "kernels/catalogue.h"

namespace gpublas::gam {

Matrix<double> evaluate(Backend& backend, const ThinPlate& spline,
                        const std::vector<const double*>& covariates, Index count) {
  const Matrix<double> points(backend, length(covariates), count);
  for (Index k = 0; k < points.rows(); ++k) {
    RowData passing(backend);
    backend.for_each(count, 1,
                     kernels::Centre{passing.share(covariates[k], count), spline.shift[k],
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
  const Matrix<double> knots(backend, spline.knots);
  const Matrix<double> radial(backend, knots.cols(), knots.cols());
  backend.for_each(
      knots.cols(), knots.cols(),
      kernels::ThinPlateValues{knots.view(), knots.view(), {}, spline.power, radial.view()});
  return largest_eigenpairs(backend, radial.view(), count);
}

}  // namespace gpublas::gam
