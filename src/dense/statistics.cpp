#include "dense/statistics.h"

#include <cmath>

#include "blas/products.h"
#include "dense/apply.h"
#include "dense/fold.h"
#include "kernels/catalogue.h"

namespace gpublas::dense {
namespace {

using kernels::Cells;
using kernels::Cheap;
using kernels::Total;

Cells count_of(Index count) { return constant(static_cast<double>(count)); }

// Measured from the first row, so that the mean of a constant column is exact.
Array exact_means(const Array& x) {
  if (x.rows == 0) return means(x, Trans::no, false);
  const Cells first_row = cells_of(x).transposed();
  const Array sums = fold(Total::sum, x, Trans::no, false, first_row);
  return applied(applied(sums, Cheap::divide, count_of(x.rows)), Cheap::add, first_row);
}

Array centred(const Array& x, const Array& centres) {
  Array result = Array::allocate(x.backend(), kDouble, 2, x.rows, x.cols);
  x.backend().for_each(x.rows, x.cols,
                       kernels::Elementwise<Cheap>{Cheap::subtract, cells_of(x),
                                                   along_rows(centres), cells_of(result)});
  return result;
}

Array centred_products(const Array& x, const Array& x_means, const Array& y, const Array& y_means,
                       bool alone) {
  const blas::Products<double> products{x.backend()};
  Array result = Array::allocate(x.backend(), kDouble, 2, x.cols, y.cols);
  const MatrixView<double> c = result.view<double>();
  if (alone && x.type == kDouble && x.size() > 0) {
    const MatrixView<const double> values = x.view<double>();
    const double* centres = x_means.view<double>().data;
    if (products->fused_gram({Trans::yes, 1, values, values, {}, 0, c, Part::whole, centres})) {
      return result;
    }
  }
  const Array left = centred(x, x_means);
  const Array right = alone ? left : centred(y, y_means);
  products.gemm(Trans::yes, Trans::no, 1, left.view<double>(), right.view<double>(), 0, c);
  return result;
}

// A sum of squares this far from the ends of the range has neither overflowed nor lost digits.
double frobenius_norm(const Array& x) {
  constexpr double kSafe = 1e250;
  const double squares = total_of(Total::squares, x);
  if (x.type != kDouble || std::isnan(squares) || (squares > 1 / kSafe && squares < kSafe)) {
    return std::sqrt(squares);
  }
  return x.backend().blas<double>().nrm2(flattened(x).view<double>().col(0));
}

}  // namespace

Array means(const Array& x, Trans trans, bool skips_missing) {
  const Array sums = fold(Total::sum, x, trans, skips_missing);
  if (!skips_missing) {
    return applied(sums, Cheap::divide, count_of(trans == Trans::no ? x.rows : x.cols));
  }
  return applied(sums, Cheap::divide, cells_of(fold(Total::count, x, trans, true)));
}

Standardised standardise(const Array& x, std::optional<Array> centres,
                         std::optional<Array> spreads) {
  const auto present = [&](Total total, const Cells& about = {}) {
    return fold(total, x, Trans::no, true, about);
  };
  const Array counts = centres && spreads ? Array() : present(Total::count);
  if (!centres) centres = applied(present(Total::sum), Cheap::divide, cells_of(counts));
  if (!spreads) {
    const Array freedom =
        applied(applied(counts, Cheap::subtract, constant(1)), Cheap::larger, constant(1));
    const Array squares = present(Total::squares, cells_of(*centres));
    spreads = applied(applied(squares, Cheap::divide, cells_of(freedom)), Cheap::root);
  }
  const Array values = Array::allocate(x.backend(), real_type(x.type), 2, x.rows, x.cols);
  x.backend().for_each(
      x.rows, x.cols,
      kernels::Standardise{
          {}, cells_of(x), along_rows(*centres), along_rows(*spreads), cells_of(values)});
  return {values, *centres, *spreads};
}

Association association(const Array& x, const std::optional<Array>& y, bool correlate,
                        DataType type) {
  const Array x_means = exact_means(x);
  const Array y_means = y ? exact_means(*y) : x_means;
  const Array products = centred_products(x, x_means, y.value_or(x), y_means, !y);
  if (!correlate || x.rows < 2) {
    const Cells freedom = x.rows > 1 ? count_of(x.rows - 1) : constant(kernels::missing());
    return {with_type(applied(products, Cheap::divide, freedom), type)};
  }
  const auto squares = [&](const Array& values, const Array& centres) {
    return fold(Total::squares, values, Trans::no, false, cells_of(centres));
  };
  const Array rows = y ? squares(x, x_means) : diagonal(products);
  const Array cols = y ? squares(*y, y_means) : rows;
  x.backend().for_each(products.rows, products.cols,
                       kernels::Correlate{cells_of(products), cells_of(rows), cells_of(cols), !y,
                                          cells_of(products)});
  const auto has_zero = [](const Array& sums) { return total_of(Total::least, sums, true) == 0; };
  return {with_type(products, type), has_zero(rows) || (y && has_zero(cols))};
}

double norm(Norm kind, const Array& x) {
  if (x.size() == 0) return 0;
  if (kind == Norm::frobenius) return frobenius_norm(x);
  const Trans trans = kind == Norm::rows ? Trans::yes : Trans::no;
  return total_of(Total::greatest_size,
                  kind == Norm::largest ? x : fold(Total::sizes, x, trans, false));
}

}  // namespace gpublas::dense
