#include "gam/working_model.h"

#include <cfloat>
#include <cmath>
#include <utility>

#include "blas/products.h"
#include "dense/copy.h"
#include "gam/small_algebra.h"
#include "kernels/catalogue.h"

namespace gpublas::gam {
namespace {

// Sums over rows are good to some 1e-14 of a column's sum of squares, and elimination magnifies
// that.
constexpr double kAliasTolerance = 1e-11;

std::vector<double> between(const Solution& solution, double fraction) {
  std::vector<double> point = solution.coefficients;
  for (Index i = 0; i < length(point); ++i) {
    point[i] = fraction * point[i] + (1 - fraction) * solution.origin[i];
  }
  return point;
}

// Solves H x = b, given the Cholesky factor of the scaled H.
std::vector<double> back_substitute(const Solution& solution, std::vector<double> b) {
  Backend& backend = solution.factor.backend();
  for (Index i = 0; i < length(b); ++i) b[i] *= solution.scale[i];
  const Buffer<double> x(backend, b);
  const MatrixView<const double> factor = solution.factor.view();
  const Structured<const double> lower{factor.data,   factor.rows,     factor.cols, factor.ld,
                                       Packing::full, factor.rows - 1, 0,           Uplo::lower};
  for (const Trans trans : {Trans::no, Trans::yes}) {
    backend.blas<double>().trsv(trans, Diag::stored, lower, x.view());
  }
  b = x.to_host();
  for (Index i = 0; i < length(b); ++i) b[i] *= solution.scale[i];
  return b;
}

double dot(const PenaltyState::Share& share, const double* x) {
  double sum = 0;
  for (Index k = 0; k < length(share.weights); ++k) sum += share.weights[k] * x[share.first + k];
  return sum;
}

}  // namespace

double Solution::roughness(double fraction) const {
  const std::vector<double> point = between(*this, fraction);
  double sum = 0;
  for (Index i = 0; i < length(point); ++i) sum += penalty.diagonal[i] * point[i] * point[i];
  return sum;
}

std::vector<double> Solution::rotated(double fraction) const {
  const std::vector<double> point = between(*this, fraction);
  return penalty.frame ? penalty.frame->to_rotated.multiply(Trans::no, point) : point;
}

WorkingModel::WorkingModel(const RowSums& sums, const Penalty& penalty, std::vector<double> origin)
    : backend_(sums.products.backend()), penalty_(penalty), origin_(std::move(origin)) {
  const Index p = length(origin_);
  information_ = penalty.rotation().sandwich(Trans::yes, sums.products.view().block(0, 0, p, p));
  std::vector<double> last = dense::to_host(backend_, sums.products.view().col(p));
  origin_rss_ = last.back();
  last.pop_back();
  score_ = penalty.rotation().multiply(Trans::yes, last);
  aliased_ = find_aliased();
}

// A direction that H does not determine is unpenalised, so only that corner needs a search.
std::vector<Index> WorkingModel::find_aliased() const {
  const std::vector<Index>& unpenalised = penalty_.unpenalised();
  BlockMap selection(backend_, length(unpenalised), length(origin_));
  for (Index k = 0; k < length(unpenalised); ++k) selection.add_identity(k, unpenalised[k], 1);
  std::vector<Index> aliased = dependent_columns(
      selection.sandwich(Trans::no, information_.view()).to_host(), kAliasTolerance);
  for (Index& column : aliased) column = unpenalised[column];
  return aliased;
}

std::optional<Solution> WorkingModel::solve(const std::vector<double>& log_lambda) const {
  const Index p = length(origin_);
  Solution s{penalty_.at(log_lambda), {}, Matrix<double>(backend_, p, p), origin_, {}};
  const std::vector<double>& penalty = s.penalty.diagonal;
  std::vector<double> score = score_;
  Matrix<double> in_frame;
  if (const auto& frame = s.penalty.frame) {
    in_frame = frame->to_rotated.sandwich(Trans::yes, information_.view());
    score = frame->to_rotated.multiply(Trans::yes, score_);
    s.origin = frame->from_rotated.multiply(Trans::no, origin_);
  }
  const MatrixView<const double> information = (s.penalty.frame ? in_frame : information_).view();

  s.scale = dense::to_host(backend_, information.diagonal());
  for (Index i = 0; i < p; ++i) s.scale[i] = 1 / std::sqrt(s.scale[i] + penalty[i]);
  for (const Index i : aliased_) s.scale[i] = 0;
  backend_.for_each(p, p,
                    kernels::Equilibrate{information, Buffer<double>(backend_, s.scale).data(), 1,
                                         s.factor.view()});
  if (!backend_.cholesky(s.factor.view())) return {};
  const std::vector<double> pivots = dense::to_host(backend_, s.factor.view().diagonal());
  s.log_det_ratio = -s.penalty.log_det;
  for (Index i = 0; i < p; ++i) {
    if (s.scale[i] != 0) s.log_det_ratio += 2 * std::log(pivots[i] / s.scale[i]);
  }

  // H step = X'Wr - S origin, and the new residual sum of squares is |r - X step|^2 in W.
  std::vector<double> slope = score;
  for (Index i = 0; i < p; ++i) slope[i] -= penalty[i] * s.origin[i];
  const std::vector<double> step = back_substitute(s, slope);
  const HostMatrix curved = blas::Products<double>{backend_}
                                .times(information, Matrix<double>(backend_, step).view())
                                .to_host();
  s.coefficients = s.origin;
  s.rss = origin_rss_;
  for (Index i = 0; i < p; ++i) {
    s.coefficients[i] += step[i];
    s.rss += step[i] * (curved(i, 0) - 2 * score[i]);
  }
  s.rss = std::max(s.rss, DBL_EPSILON * origin_rss_);
  if (!std::isfinite(s.rss + s.log_det_ratio)) return {};
  return s;
}

// With P the inverse of H, and S_j including its lambda:
//   d beta / d rho_j = -P S_j beta
//   penalised rss:  gradient beta' S_j beta,  Hessian diag(gradient) - 2 beta' S_i P S_j beta
//   log|H|:         gradient tr(P S_j),       Hessian diag(gradient) - tr(P S_i P S_j)
// For diagonal S_j = diag(w_j) the last trace is w_i' (P * P) w_j, with * element by element.
Sensitivity WorkingModel::differentiate(const Solution& s) const {
  const Index p = length(origin_);
  const Index count = penalty_.count();
  const auto& frame = s.penalty.frame;
  const blas::Products<double> products{backend_};
  Sensitivity result{Derivatives(count), Derivatives(count), Matrix<double>(backend_, p, p), {}};
  {
    const Matrix<double> scaled(backend_, p, p);
    backend_.for_each(p, p, kernels::Copy<double, double>{s.factor.view(), scaled.view()});
    backend_.invert_cholesky(scaled.view());
    backend_.for_each(p, p,
                      kernels::Unscale{scaled.view(), Buffer<double>(backend_, s.scale).data(),
                                       result.inverse.view()});
  }

  Matrix<double> along_directions;
  if (frame) along_directions = frame->directions.sandwich(Trans::no, result.inverse.view());
  const MatrixView<const double> inverse = (frame ? along_directions : result.inverse).view();
  const std::vector<double> beta =
      frame ? frame->directions.multiply(Trans::no, s.coefficients) : s.coefficients;

  HostMatrix weights(inverse.rows, count);
  HostMatrix pulls(inverse.rows, count);  // -S_j beta
  for (Index j = 0; j < count; ++j) {
    const PenaltyState::Share& share = s.penalty.shares[j];
    for (Index k = 0, i = share.first; k < length(share.weights); ++k, ++i) {
      weights(i, j) = share.weights[k];
      pulls(i, j) = -share.weights[k] * beta[i];
      result.penalised_rss.gradient[j] -= pulls(i, j) * beta[i];
    }
  }
  result.coefficients = products.times(inverse, Matrix<double>(backend_, pulls).view());
  HostMatrix moves = result.coefficients.to_host();
  if (frame) {
    result.coefficients = products.times(
        result.inverse.view(),
        frame->directions.multiply(Side::left, Trans::yes, Matrix<double>(backend_, pulls).view())
            .view());
  }
  const Matrix<double> squared(backend_, inverse.rows, inverse.cols);
  backend_.for_each(inverse.rows, inverse.cols, kernels::Square{inverse, squared.view()});
  HostMatrix traces =
      products.times(squared.view(), Matrix<double>(backend_, weights).view()).to_host();
  const std::vector<double> variances = dense::to_host(backend_, inverse.diagonal());

  const Derivatives& log_det_penalty = s.penalty.log_det_derivatives;
  for (Index j = 0; j < count; ++j) {
    for (Index i = 0; i < moves.rows; ++i) moves(i, j) *= beta[i];
    for (Index i = 0; i < count; ++i) {
      const PenaltyState::Share& share = s.penalty.shares[i];
      result.penalised_rss.hessian(i, j) = 2 * dot(share, &moves(0, j));
      result.log_det_ratio.hessian(i, j) =
          -dot(share, &traces(0, j)) - log_det_penalty.hessian(i, j);
    }
    const double trace = dot(s.penalty.shares[j], variances.data());
    result.penalised_rss.hessian(j, j) += result.penalised_rss.gradient[j];
    result.log_det_ratio.hessian(j, j) += trace;
    result.log_det_ratio.gradient[j] = trace - log_det_penalty.gradient[j];
  }
  return result;
}

}  // namespace gpublas::gam
