#include "dense/factorise.h"

#include <cmath>
#include <numeric>

#include "blas/products.h"
#include "core/error.h"
#include "dense/cells.h"
#include "dense/condition.h"
#include "kernels/catalogue.h"

namespace gpublas::dense {
namespace {

constexpr DataType kDouble = DataType::float64;

Array new_matrix(const Array& beside, Index rows, Index cols) {
  return Array::allocate(beside.backend(), kDouble, 2, rows, cols);
}

Array gather(const Array& x, kernels::Cells rows, kernels::Cells cols, DataType type) {
  Array result = Array::allocate(x.backend(), type, x.rank, x.rows, x.cols);
  x.backend().for_each(
      x.rows, x.cols, kernels::Gather{{rows, cols, x.rows, x.cols}, cells_of(x), cells_of(result)});
  return result;
}

kernels::Cells counting(Index first, Index step) {
  return {nullptr, kDouble, step, 0, static_cast<double>(first)};
}

std::vector<double> diagonal_of(const Array& x) {
  return to_host(x.backend(), x.view<double>().diagonal());
}

// From 1; 0 if there is none.
Index first_zero(const std::vector<double>& x) {
  const auto found = std::find(x.begin(), x.end(), 0.0);
  return found == x.end() ? 0 : found - x.begin() + 1;
}

}  // namespace

DataType real_type(DataType type) { return is_real(type) ? type : kDouble; }

Array transposed(const Array& x) {
  if (!is_real(x.type) || x.size() == 0) return triangle(x, Trans::yes, Part::whole, x.type);
  Array result = Array::allocate(x.backend(), x.type, 2, x.cols, x.rows);
  const auto transpose = [&](auto one) {
    using T = decltype(one);
    x.backend().blas<T>().geam(Trans::yes, Trans::yes, one, x.view<T>(), 0, x.view<T>(),
                               result.view<T>());
  };
  x.type == kDouble ? transpose(1.0) : transpose(1.0F);
  return result;
}

Array triangle(const Array& x, Trans trans, Part part, DataType type) {
  const bool flips = trans == Trans::yes;
  Array result =
      Array::allocate(x.backend(), type, 2, flips ? x.cols : x.rows, flips ? x.rows : x.cols);
  x.backend().for_each(
      result.rows, result.cols,
      kernels::Triangle{flips ? cells_of(x).transposed() : cells_of(x), part, cells_of(result)});
  return result;
}

// cuSOLVER's lower factorisation is twice as fast as its upper one.
Array cholesky(const Array& x) {
  const Array lower = transposed(with_type(x, kDouble));
  Index failed = x.backend().solver().cholesky(lower.view<double>());
  // Some libraries carry NaN through.
  const std::vector<double> pivots = diagonal_of(lower);
  for (Index i = 0; i < x.rows && failed == 0; ++i) failed = std::isnan(pivots[i]) ? i + 1 : 0;
  if (failed != 0) fail(Fault::numeric, "The leading minor of order ", failed, " is not positive.");
  Array upper = transposed(lower);
  blas::Products<double>{x.backend()}.rescale(
      0, upper.view<double>().block(1, 0, x.rows - 1, x.rows - 1), Part::lower);
  return with_type(upper, real_type(x.type));
}

Array cholesky_inverse(const Array& factor) {
  const Array work = transposed(with_type(factor, kDouble));
  if (const Index zero = first_zero(diagonal_of(work)); zero != 0) {
    fail(Fault::numeric, "Element (", zero, ", ", zero, ") is zero, so there is no inverse.");
  }
  work.backend().solver().invert_cholesky(work.view<double>());
  blas::Products<double>{work.backend()}.mirror(work.view<double>(), Uplo::lower);
  return with_type(work, real_type(factor.type));
}

Array solve(const Array& a, const Array& b, double tolerance) {
  Backend& backend = a.backend();
  const Array lu = clone(a, kDouble);
  const double norm = tolerance > 0 ? one_norm(lu) : 0;
  const std::vector<Index> swaps = backend.solver().lu(lu.view<double>());
  if (const Index zero = first_zero(diagonal_of(lu)); zero != 0) {
    fail(Fault::numeric, "The system is exactly singular: U[", zero, ",", zero, "] = 0.");
  }
  if (tolerance > 0 && std::isfinite(norm)) {
    check_condition(1 / (norm * inverse_norm(backend, lu.view<double>())), tolerance);
  }
  std::vector<double> order(a.rows);
  std::iota(order.begin(), order.end(), 1);
  for (Index i = 0; i < a.rows; ++i) std::swap(order[i], order[swaps[i] - 1]);
  const Buffer<double> rows(backend, order);
  const Array x = gather(b, {rows.data(), kDouble, 1}, counting(1, 1), kDouble);
  if (x.size() > 0) {
    Blas<double>& blas = backend.blas<double>();
    blas.trsm(Side::left, Uplo::lower, Trans::no, Diag::unit, 1, lu.view<double>(),
              x.view<double>());
    blas.trsm(Side::left, Uplo::upper, Trans::no, Diag::stored, 1, lu.view<double>(),
              x.view<double>());
  }
  return with_type(x, b.type == kDouble ? kDouble : real_type(a.type));
}

Determinant determinant(const Array& x) {
  Determinant result;
  if (x.size() == 0) return result;
  const Array lu = clone(x, kDouble);
  const std::vector<Index> swaps = x.backend().solver().lu(lu.view<double>());
  const std::vector<double> pivots = diagonal_of(lu);
  if (first_zero(pivots) != 0) return {-HUGE_VAL, 1};
  for (Index i = 0; i < x.rows; ++i) {
    result.log_size += std::log(std::fabs(pivots[i]));
    if ((pivots[i] < 0) != (swaps[i] != i + 1)) result.sign = -result.sign;
  }
  return result;
}

Reflectors householder(const Array& x) {
  Backend& backend = x.backend();
  const Index count = std::min(x.rows, x.cols);
  Reflectors q{clone(x, kDouble), Array::allocate(backend, kDouble, 1, count, 1)};
  if (count == 0) return q;
  const MatrixView<double> r = q.vectors.view<double>();
  backend.solver().qr(r, q.scales.view<double>().data);
  // LAPACK leaves a column that is already triangular, and LINPACK reflects it.
  std::vector<double> scales = to_host(backend, q.scales.view<double>().col(0));
  const std::vector<double> pivots = diagonal_of(q.vectors);
  for (Index k = 0; k < std::min(count, x.rows - 1); ++k) {
    if (scales[k] != 0 || pivots[k] == 0) continue;
    scales[k] = 2;
    backend.blas<double>().scal(-1, r.row(k).segment(k, x.cols - k));
  }
  upload(scales.data(), kDouble, q.scales);
  return q;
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
  const Array work = clone(x, kDouble);
  const Array values = flattened(new_matrix(x, x.rows, 1));
  if (!x.backend().solver().eigen(work.view<double>(), values.view<double>().data, vectors)) {
    fail(Fault::numeric, "The eigenvalues did not converge.");
  }
  const DataType type = real_type(x.type);
  const kernels::Cells backwards = counting(x.rows, -1);
  return {gather(values, backwards, counting(1, 1), type),
          vectors ? gather(work, counting(1, 1), backwards, type) : new_matrix(x, 0, 0),
          new_matrix(x, 0, 0)};
}

Spectrum svd(const Array& x, Vectors vectors) {
  const bool wide = x.rows < x.cols;
  const Array work = wide ? transposed(with_type(x, kDouble)) : clone(x, kDouble);
  const Index kept = vectors == Vectors::none ? 0 : work.cols;
  const Array values = flattened(new_matrix(x, work.cols, 1));
  const Array u = new_matrix(x, work.rows, vectors == Vectors::full ? work.rows : kept);
  const Array vt = new_matrix(x, kept, kept);
  if (!x.backend().solver().svd(work.view<double>(), values.view<double>().data, u.view<double>(),
                                vt.view<double>())) {
    fail(Fault::numeric, "The singular values did not converge.");
  }
  const DataType type = real_type(x.type);
  Spectrum result{with_type(values, type), with_type(u, type), with_type(transposed(vt), type)};
  if (wide) std::swap(result.left, result.right);
  return result;
}

}  // namespace gpublas::dense
