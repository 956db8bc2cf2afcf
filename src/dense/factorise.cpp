#include "dense/factorise.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "blas/products.h"
#include "core/error.h"
#include "dense/cells.h"
#include "dense/condition.h"
#include "dense/fold.h"
#include "dense/reshape.h"
#include "dense/statistics.h"
#include "dense/workshop.h"
#include "kernels/catalogue.h"

namespace gpublas::dense {
namespace {

Array new_matrix(const Array& beside, Index rows, Index cols) {
  return Array::allocate(beside.backend(), kDouble, 2, rows, cols);
}

Array gather(const Array& x, kernels::Cells rows, kernels::Cells cols) {
  Array result = Array::allocate(x.backend(), kDouble, x.rank, x.rows, x.cols);
  x.backend().for_each(
      x.rows, x.cols, kernels::Gather{{rows, cols, x.rows, x.cols}, cells_of(x), cells_of(result)});
  return result;
}

std::vector<double> diagonal_of(const Array& x) { return values_of(diagonal_view(x)); }

Array checked_finite(Array x) {
  if (!std::isfinite(norm(Norm::largest, x))) {
    fail(Fault::argument, "`x` must have no infinite or missing values.");
  }
  return x;
}

template <typename T>
void solve_in_place(const Array& a, Uplo uplo, Trans trans, Diag diag, const Array& b) {
  Blas<T>& blas = a.backend().blas<T>();
  if (b.size() == 0) return;
  if (b.cols > 1) return blas.trsm(Side::left, uplo, trans, diag, 1, a.view<T>(), b.view<T>());
  blas.trsv(trans, diag, triangular<const T>(a.view<T>(), uplo), b.view<T>().col(0));
}

// From 1; 0 if there is none.
Index first_zero(const std::vector<double>& x) {
  const auto found = std::ranges::find(x, 0.0);
  return found == x.end() ? 0 : found - x.begin() + 1;
}

}  // namespace

// cuSOLVER's lower factorisation is twice as fast as its upper one.
Array cholesky(const Array& x) {
  const Workshop shop(x);
  const Uplo uplo = shop.backend().is_host() ? Uplo::upper : Uplo::lower;
  const Array work = uplo == Uplo::upper ? shop.copy(x) : transposed(shop.borrow(x));
  Index failed = shop.backend().solver().cholesky(work.view<double>(), uplo);
  // Some libraries carry NaN through.
  const std::vector<double> pivots = diagonal_of(work);
  for (Index i = 0; i < x.rows && failed == 0; ++i) failed = std::isnan(pivots[i]) ? i + 1 : 0;
  if (failed != 0) fail(Fault::numeric, "The leading minor of order ", failed, " is not positive.");
  const Array upper = uplo == Uplo::upper ? work : transposed(work);
  blas::Products<double>{shop.backend()}.rescale(
      0, upper.view<double>().block(1, 0, x.rows - 1, x.rows - 1), Part::lower);
  return shop.deliver(upper, real_type(x.type));
}

Array cholesky_inverse(const Array& factor) {
  const Workshop shop(factor);
  const Array work = transposed(shop.borrow(factor));
  if (const Index zero = first_zero(diagonal_of(work)); zero != 0) {
    fail(Fault::numeric, "Element (", zero, ", ", zero, ") is zero, so there is no inverse.");
  }
  shop.backend().solver().invert_cholesky(work.view<double>());
  blas::Products<double>{shop.backend()}.mirror(work.view<double>(), Uplo::lower);
  return shop.deliver(work, real_type(factor.type));
}

Array triangular_solve(const Array& a, Uplo uplo, Trans trans, const Array& b, DataType type) {
  Array x = clone(b, type);
  if (const Index zero = first_zero(diagonal_of(a)); zero != 0) {
    fail(Fault::numeric, "The matrix is singular: its diagonal has a zero at position ", zero, ".");
  }
  (type == kDouble ? solve_in_place<double> : solve_in_place<float>)(with_type(a, type), uplo,
                                                                     trans, Diag::stored, x);
  return x;
}

Array solve(const Array& a, const Array& b, double tolerance, DataType type) {
  const Workshop shop(a.backend(), std::max(a.size(), b.size()));
  Backend& backend = shop.backend();
  const Array lu = shop.copy(a);
  const double size = tolerance > 0 ? norm(Norm::columns, lu) : 0;
  const std::vector<Index> swaps = backend.solver().lu(lu.view<double>());
  if (const Index zero = first_zero(diagonal_of(lu)); zero != 0) {
    fail(Fault::numeric, "The system is exactly singular: U[", zero, ",", zero, "] = 0.");
  }
  if (tolerance > 0 && std::isfinite(size)) {
    check_condition(1 / (size * inverse_norm(backend, lu.view<double>())), tolerance);
  }
  std::vector<double> order(a.rows);
  std::ranges::iota(order, 1);
  for (Index i = 0; i < a.rows; ++i) std::swap(order[i], order[swaps[i] - 1]);
  const Buffer<double> rows(backend, order);
  const Array x = gather(shop.borrow(b), {rows.data(), kDouble, 1}, counting(1));
  solve_in_place<double>(lu, Uplo::lower, Trans::no, Diag::unit, x);
  solve_in_place<double>(lu, Uplo::upper, Trans::no, Diag::stored, x);
  return shop.deliver(x, type);
}

Determinant determinant(const Array& x) {
  Determinant result;
  if (x.size() == 0) return result;
  const Array lu = Workshop(x).copy(x);
  const std::vector<Index> swaps = lu.backend().solver().lu(lu.view<double>());
  const std::vector<double> pivots = diagonal_of(lu);
  if (first_zero(pivots) != 0) return {-HUGE_VAL, 1};
  for (Index i = 0; i < x.rows; ++i) {
    result.log_size += std::log(std::fabs(pivots[i]));
    if ((pivots[i] < 0) != (swaps[i] != i + 1)) result.sign = -result.sign;
  }
  return result;
}

Householder householder(const Array& x, double tolerance) {
  const Workshop shop(x);
  Backend& backend = shop.backend();
  const Index count = std::min(x.rows, x.cols);
  const Reflectors q{checked_finite(shop.copy(x)), Array::allocate(backend, kDouble, 1, count, 1)};
  const MatrixView<double> r = q.vectors.view<double>();
  if (count > 0) backend.solver().qr(r, q.scales.view<double>().data);
  std::vector<double> scales = values_of(q.scales);
  const std::vector<double> pivots = diagonal_of(q.vectors);
  // These bound the columns' lengths, and cannot underflow.
  const std::vector<double> sizes =
      values_of(fold(kernels::Total::sizes,
                     triangle(q.vectors.block(0, 0, count, count), Trans::no, Part::upper, kDouble),
                     Trans::no, false));
  bool doubtful = false;
  for (Index k = 0; k < count; ++k) {
    doubtful = doubtful || !(std::fabs(pivots[k]) > 2 * tolerance * sizes[k]);
    // LAPACK leaves a column that is already triangular, and LINPACK reflects it.
    if (scales[k] != 0 || pivots[k] == 0 || k == x.rows - 1) continue;
    scales[k] = 2;
    backend.blas<double>().scal(-1, r.row(k).segment(k, x.cols - k));
  }
  upload(scales.data(), kDouble, q.scales);
  return {{shop.deliver(q.vectors, kDouble), shop.deliver(q.scales, kDouble)}, doubtful};
}

Array reflect(const Reflectors& q, Index count, Trans trans, const Array& y) {
  const Array result = clone(y, kDouble);
  if (count > 0 && y.size() > 0) {
    y.backend().solver().apply_q(trans, q.vectors.view<double>().col_range(0, count),
                                 q.scales.view<double>().data, result.view<double>());
  }
  return with_type(result, real_type(y.type));
}

Spectrum symmetric_eigen(const Array& x, bool vectors) {
  const Workshop shop(x);
  const Array work = checked_finite(shop.copy(x));
  const Array values = flattened(new_matrix(work, x.rows, 1));
  if (!shop.backend().solver().eigen(work.view<double>(), values.view<double>().data, vectors)) {
    fail(Fault::numeric, "The eigenvalues did not converge.");
  }
  const DataType type = real_type(x.type);
  const kernels::Cells backwards = counting(x.rows, -1);
  return {shop.deliver(gather(values, backwards, counting(1)), type),
          vectors ? shop.deliver(gather(work, counting(1), backwards), type) : new_matrix(x, 0, 0),
          new_matrix(x, 0, 0)};
}

Spectrum svd(const Array& x, Vectors vectors) {
  const Workshop shop(x);
  const bool wide = x.rows < x.cols;
  const Array work = checked_finite(wide ? transposed(shop.borrow(x)) : shop.copy(x));
  const Index kept = vectors == Vectors::none ? 0 : work.cols;
  const Array values = flattened(new_matrix(work, work.cols, 1));
  const Array u = new_matrix(work, work.rows, vectors == Vectors::full ? work.rows : kept);
  const Array vt = new_matrix(work, kept, kept);
  if (!shop.backend().solver().svd(work.view<double>(), values.view<double>().data,
                                   u.view<double>(), vt.view<double>())) {
    fail(Fault::numeric, "The singular values did not converge.");
  }
  const DataType type = real_type(x.type);
  Spectrum result{shop.deliver(values, type), shop.deliver(u, type),
                  shop.deliver(transposed(vt), type)};
  if (wide) std::swap(result.left, result.right);
  return result;
}

}  // namespace gpublas::dense
