// Throughout, P is the inverse of H, and S_j includes its lambda.
#include "gam/sensitivity.h"

#include <cmath>
#include <numeric>

#include "blas/products.h"
#include "dense/copy.h"
#include "gam/small_algebra.h"
#include "kernels/catalogue.h"

namespace gpublas::gam {
namespace {

double weighted_sum(const PenaltyState::Share& share, const std::vector<double>& x) {
  return std::inner_product(share.weights.begin(), share.weights.end(), x.begin() + share.first,
                            0.0);
}

}  // namespace

Matrix<double> through_penalty(Backend& backend, MatrixView<const double> p,
                               std::vector<double> penalty) {
  for (double& value : penalty) value = std::sqrt(value);
  const blas::Products<double> products{backend};
  const Matrix<double> half(backend, p.rows, p.cols);
  products->dgmm(Side::right, p, Buffer<double>(backend, penalty).view(), half.view());
  Matrix<double> result(backend, p.rows, p.cols);
  products->syrk(Uplo::lower, Trans::no, 1, half.view(), 0, result.view());
  products.mirror(result.view(), Uplo::lower);
  return result;
}

Matrix<double> less_penalised(Backend& backend, MatrixView<const double> p,
                              std::vector<double> penalty) {
  Matrix<double> q = through_penalty(backend, p, std::move(penalty));
  backend.blas<double>().geam(Trans::no, Trans::no, 1, p, -1, q.view(), q.view());
  return q;
}

// b_j = -P S_j beta
Sensitivity::Sensitivity(const Solution& s)
    : backend_(&s.factor.backend()),
      shares_(s.penalty.shares),
      log_det_penalty_(s.penalty.log_det_derivatives),
      inverse_(s.factor.inverse()),
      beta_(s.coefficients) {
  const auto& frame = s.penalty.frame;
  if (frame) {
    framed_inverse_ = frame->directions.sandwich(Trans::no, inverse_.view());
    beta_ = frame->directions.multiply(Trans::no, beta_);
  }
  total_.resize(beta_.size());
  weights_ = HostMatrix(length(beta_), count());
  HostMatrix pulls = weights_;
  for (Index j = 0; j < count(); ++j) {
    for (Index k = 0, i = shares_[j].first; k < length(shares_[j].weights); ++k, ++i) {
      total_[i] += weights_(i, j) = shares_[j].weights[k];
      pulls(i, j) = -weights_(i, j) * beta_[i];
    }
  }
  Matrix<double> forces(*backend_, pulls);
  if (frame) forces = frame->directions.multiply(Side::left, Trans::yes, forces.view());
  slopes_ = blas::Products<double>{*backend_}.times(inverse_.view(), forces.view());
  moves_ = frame ? frame->directions.multiply(Side::left, Trans::no, slopes_.view()).to_host()
                 : slopes_.to_host();
}

MatrixView<const double> Sensitivity::along_directions() const {
  return (framed_inverse_.rows() > 0 ? framed_inverse_ : inverse_).view();
}

HostMatrix Sensitivity::against_shares(const std::vector<double>& factors,
                                       const HostMatrix& x) const {
  HostMatrix sums(count(), x.cols);
  std::vector<double> column(x.rows);
  for (Index j = 0; j < x.cols; ++j) {
    for (Index k = 0; k < x.rows; ++k) column[k] = factors[k] * x(k, j);
    for (Index i = 0; i < count(); ++i) sums(i, j) = weighted_sum(shares_[i], column);
  }
  return sums;
}

// tr(P S_i x S_j) = w_i' (P * x) w_j, with * element by element.
Derivatives Sensitivity::traces(MatrixView<const double> x, double factor) const {
  const Matrix<double> both(*backend_, x.rows, x.cols);
  backend_->for_each(x.rows, x.cols, kernels::Multiply{along_directions(), x, both.view()});
  const Matrix<double> half = blas::Products<double>{*backend_}.times(
      both.view(), Matrix<double>(*backend_, weights_).view());
  const std::vector<double> diagonal = dense::to_host(*backend_, x.diagonal());
  Derivatives d(count());
  d.hessian = against_shares(std::vector<double>(x.rows, -factor), half.to_host());
  for (Index j = 0; j < count(); ++j) {
    d.hessian(j, j) += d.gradient[j] = weighted_sum(shares_[j], diagonal);
  }
  return d;
}

// tr(P S)
double Sensitivity::shrinkage() const {
  const std::vector<double> variances = dense::to_host(*backend_, along_directions().diagonal());
  return std::inner_product(total_.begin(), total_.end(), variances.begin(), 0.0);
}

// The gradient is beta' S_j beta, and the Hessian diag(gradient) + 2 beta' S_i b_j.
Derivatives Sensitivity::penalised_rss() const {
  std::vector<double> squares = beta_;
  for (double& value : squares) value *= value;
  Derivatives d(count());
  d.hessian = against_shares(beta_, moves_);
  for (double& value : d.hessian.values) value *= 2;
  for (Index j = 0; j < count(); ++j) {
    d.hessian(j, j) += d.gradient[j] = weighted_sum(shares_[j], squares);
  }
  return d;
}

// With u = P S beta, the gradient is -2 beta' S b_j, and the Hessian
//   diag(gradient) + 2 (u' S_i b_j + u' S_j b_i - beta' S_i b_j - b_i' S b_j).
Derivatives Sensitivity::rss() const {
  std::vector<double> u(beta_.size());
  HostMatrix penalised_moves = moves_;
  for (Index j = 0; j < count(); ++j) {
    for (Index k = 0; k < moves_.rows; ++k) {
      u[k] -= moves_(k, j);
      penalised_moves(k, j) *= total_[k];
    }
  }
  const HostMatrix with_u = against_shares(u, moves_);
  const HostMatrix with_beta = against_shares(beta_, moves_);
  const HostMatrix with_moves = product(Trans::yes, moves_, Trans::no, penalised_moves);
  Derivatives d(count());
  for (Index j = 0; j < count(); ++j) {
    for (Index i = 0; i < count(); ++i) {
      d.gradient[j] -= 2 * with_beta(i, j);
      d.hessian(i, j) = 2 * (with_u(i, j) + with_u(j, i) - with_beta(i, j) - with_moves(i, j));
    }
    d.hessian(j, j) += d.gradient[j];
  }
  return d;
}

// The gradient of log|H| is tr(P S_j).
Derivatives Sensitivity::log_det_ratio() const {
  Derivatives d = traces(along_directions(), 1);
  d.add(-1, log_det_penalty_);
  return d;
}

// With Q = P - P S P, the gradient is -tr(Q S_j), and the slopes of Q are -P S_j Q - Q S_j P.
Derivatives Sensitivity::edf() const {
  if (count() == 0) return {};
  const Matrix<double> q = less_penalised(*backend_, along_directions(), total_);
  Derivatives d(count());
  d.add(-1, traces(q.view(), 2));
  return d;
}

}  // namespace gpublas::gam
