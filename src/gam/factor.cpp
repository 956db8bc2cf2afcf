#include "gam/factor.h"

#include <cmath>

#include "blas/products.h"
#include "dense/copy.h"
#include "kernels/catalogue.h"

namespace gpublas::gam {

std::optional<Factor> Factor::of(Backend& backend, MatrixView<const double> a,
                                 const std::vector<double>& penalty, const std::vector<Index>& held,
                                 DiagonalRun run) {
  const Index p = a.rows;
  if (run.size == p) --run.size;  // so that L is not empty
  Factor f;
  f.order_ = {run.first, run.size, p - run.size};
  f.scale_ = dense::to_host(backend, a.diagonal());
  for (Index i = 0; i < p; ++i) f.scale_[i] = 1 / std::sqrt(f.scale_[i] + penalty[i]);
  for (const Index i : held) f.scale_[i] = 0;
  f.panel_ = {backend, p, f.order_.others};
  backend.for_each(p, f.order_.others,
                   kernels::Equilibrate{a, Buffer<double>(backend, f.scale_).data(), 1, f.order_,
                                        f.panel_.view()});
  if (run.size > 0)
    backend.blas<double>().syrk(Uplo::lower, Trans::yes, -1, f.border(), 1, f.lower());
  if (backend.solver().cholesky(f.lower(), Uplo::lower) != 0) return {};
  return f;
}

double Factor::log_det() const {
  double sum = 0;
  for (const double pivot : dense::to_host(backend(), lower().diagonal())) sum += std::log(pivot);
  for (const double scale : scale_) sum -= scale == 0 ? 0 : std::log(scale);
  return 2 * sum;
}

std::vector<double> Factor::solve(const std::vector<double>& b) const {
  std::vector<double> host(b.size());
  for (Index i = 0; i < length(b); ++i) host[order_.moved(i)] = b[i] * scale_[i];
  const Buffer<double> x(backend(), host);
  const VectorView<double> top = x.view().segment(0, order_.others);
  const VectorView<double> bottom = x.view().segment(order_.others, order_.size);
  const blas::Products<double> products{backend()};
  const MatrixView<const double> l = lower();
  products.gemv(Trans::yes, -1, border(), bottom, 1, top);
  for (const Trans trans : {Trans::no, Trans::yes}) {
    products->trsv(trans, Diag::stored, triangular(l, Uplo::lower), top);
  }
  products.gemv(Trans::no, -1, border(), top, 1, bottom);
  const std::vector<double> solved = x.to_host();
  for (Index i = 0; i < length(b); ++i) host[i] = solved[order_.moved(i)] * scale_[i];
  return host;
}

// With T the inverse of L L' and K = B / L', the inverse is [T, -T B'; -B T, I + K K'].
Matrix<double> Factor::inverse() const {
  const Index p = panel_.rows();
  const Index q = order_.others;
  const Index m = order_.size;
  const blas::Products<double> products{backend()};
  const Matrix<double> scaled(backend(), p, p);
  const MatrixView<double> corner = scaled.view().block(0, 0, q, q);
  dense::copy(backend(), panel_.view(), scaled.view());
  backend().solver().invert_cholesky(corner);
  if (m > 0) {
    const MatrixView<double> side = scaled.view().block(q, 0, m, q);
    const MatrixView<double> far = scaled.view().block(q, q, m, m);
    products->trsm(Side::right, Uplo::lower, Trans::yes, Diag::stored, 1, lower(), side);
    products->syrk(Uplo::lower, Trans::no, 1, side, 0, far);
    products->axpy(1, Buffer<double>(backend(), std::vector<double>(m, 1)).view(), far.diagonal());
    products->symm(Side::right, Uplo::lower, -1, corner, border(), 0, side);
  }
  Matrix<double> result(backend(), p, p);
  backend().for_each(p, p,
                     kernels::Unscale{scaled.view(), Buffer<double>(backend(), scale_).data(),
                                      order_, result.view()});
  return result;
}

}  // namespace gpublas::gam
