#include "gam/working_model.h"

#include <cfloat>
#include <cmath>
#include <utility>

#include "blas/products.h"
#include "dense/copy.h"
#include "gam/small_algebra.h"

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

}  // namespace

Matrix<double> Solution::in_model(const Penalty& from, MatrixView<const double> columns) const {
  const auto map = [](const BlockMap& by, MatrixView<const double> x) {
    return by.multiply(Side::left, Trans::no, x);
  };
  return penalty.frame ? map(from.rotation(), map(penalty.frame->to_rotated, columns).view())
                       : map(from.rotation(), columns);
}

Matrix<double> Solution::covariance_in_model(const Penalty& from,
                                             MatrixView<const double> v) const {
  const auto map = [](const BlockMap& by, MatrixView<const double> x) {
    return by.sandwich(Trans::no, x);
  };
  return penalty.frame ? map(from.rotation(), map(penalty.frame->to_rotated, v).view())
                       : map(from.rotation(), v);
}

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

WorkingModel::WorkingModel(const RowSums& sums, const Penalty& penalty, std::vector<double> origin,
                           std::optional<double> base)
    : backend_(sums.products.backend()), penalty_(penalty), origin_(std::move(origin)) {
  const Index p = length(origin_);
  information_ = penalty.rotation().sandwich(Trans::yes, sums.products.view().block(0, 0, p, p));
  std::vector<double> last = dense::to_host(backend_, sums.products.view().col(p));
  origin_rss_ = base.value_or(last.back());
  least_rss_ = base ? -HUGE_VAL : DBL_EPSILON * origin_rss_;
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

std::optional<Solution> WorkingModel::solve_without(const std::vector<Index>& held,
                                                    const std::vector<double>& log_lambda) const {
  const Index p = length(origin_);
  PenaltyState state = penalty_.at(log_lambda);
  std::vector<double> score = score_;
  std::vector<double> origin = origin_;
  Matrix<double> in_frame;
  if (const auto& frame = state.frame) {
    in_frame = frame->to_rotated.sandwich(Trans::yes, information_.view());
    score = frame->to_rotated.multiply(Trans::yes, score_);
    origin = frame->from_rotated.multiply(Trans::no, origin_);
  }
  const MatrixView<const double> information = (state.frame ? in_frame : information_).view();
  std::optional<Factor> factor =
      Factor::of(backend_, information, state.diagonal, held, penalty_.diagonal_run());
  if (!factor) return {};
  Solution s{std::move(state), std::move(*factor), std::move(origin), {}};
  const std::vector<double>& penalty = s.penalty.diagonal;
  s.log_det_ratio = s.factor.log_det() - s.penalty.log_det;

  // H step = X'Wr - S origin, and the new residual sum of squares is |r - X step|^2 in W.
  std::vector<double> slope = score;
  for (Index i = 0; i < p; ++i) slope[i] -= penalty[i] * s.origin[i];
  const std::vector<double> step = s.factor.solve(slope);
  const HostMatrix curved = blas::Products<double>{backend_}
                                .times(information, Matrix<double>(backend_, step).view())
                                .to_host();
  s.coefficients = s.origin;
  s.rss = origin_rss_;
  for (Index i = 0; i < p; ++i) {
    s.coefficients[i] += step[i];
    s.decrement += step[i] * slope[i];
    s.rss += step[i] * (curved(i, 0) - 2 * score[i]);
  }
  s.rss = std::max(s.rss, least_rss_);
  if (!std::isfinite(s.rss + s.log_det_ratio)) return {};
  return s;
}

}  // namespace gpublas::gam
