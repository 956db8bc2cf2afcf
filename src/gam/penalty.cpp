#include "gam/penalty.h"

#include <cmath>
#include <utility>

#include "gam/small_algebra.h"

namespace gpublas::gam {
namespace {

// Fills a PenaltyState from left to right.
class StateBuilder {
 public:
  StateBuilder(PenaltyState& state, const std::vector<double>& log_lambda)
      : state_(state), log_lambda_(log_lambda) {}

  // Passes over coefficients that are their own frame and their own directions.
  void advance_to(Index end) {
    if (state_.frame) {
      state_.frame->to_rotated.add_identity(coefficient_, coefficient_, end - coefficient_);
      state_.frame->from_rotated.add_identity(coefficient_, coefficient_, end - coefficient_);
      state_.frame->directions.add_identity(direction_, coefficient_, end - coefficient_);
    }
    direction_ += end - coefficient_;
    coefficient_ = end;
  }

  // With d = sum_j w_j: log|S| = sum log d, and penalty j has the fraction w_j / d of each term.
  void add_diagonal(const PenaltyBlock& block) {
    const Index first = length(state_.shares);
    double* total = &state_.diagonal[block.first];
    for (std::vector<double> weights : block.diagonals) {
      const double lambda = std::exp(log_lambda_[state_.shares.size()]);
      for (Index k = 0; k < block.size; ++k) total[k] += weights[k] *= lambda;
      state_.shares.push_back({direction_, std::move(weights)});
    }
    Derivatives& d = state_.log_det_derivatives;
    for (Index k = 0; k < block.size; ++k) {
      if (total[k] == 0) continue;
      state_.log_det += std::log(total[k]);
      const auto fraction = [&](Index j) { return state_.shares[j].weights[k] / total[k]; };
      for (Index i = first; i < length(state_.shares); ++i) {
        d.gradient[i] += fraction(i);
        d.hessian(i, i) += fraction(i);
        for (Index j = first; j < length(state_.shares); ++j) {
          d.hessian(i, j) -= fraction(i) * fraction(j);
        }
      }
    }
  }

  // Stack the roots sqrt(lambda_j) R_j = Q_j U. In the coefficients U beta the whole penalty is
  // the identity and lambda_j S_j is Q_j' Q_j, whatever the ratios of the lambdas.
  void add_coupled(const PenaltyBlock& block) {
    const Index range = block.roots.front().cols;
    std::vector<Index> owner;
    std::vector<std::pair<const HostMatrix*, Index>> lines;
    for (const HostMatrix& root : block.roots) {
      state_.shares.push_back({direction_ + length(owner), std::vector<double>(root.rows, 1)});
      owner.insert(owner.end(), root.rows, length(state_.shares) - 1);
      for (Index i = 0; i < root.rows; ++i) lines.emplace_back(&root, i);
    }
    HostMatrix stacked(length(lines), range);
    for (Index i = 0; i < stacked.rows; ++i) {
      const double size = std::exp(log_lambda_[owner[i]] / 2);
      for (Index k = 0; k < range; ++k)
        stacked(i, k) = size * (*lines[i].first)(lines[i].second, k);
    }

    const GradedQr qr = graded_qr(stacked);
    state_.frame->to_rotated.add(coefficient_, coefficient_, qr.inverse_factor);
    state_.frame->from_rotated.add(coefficient_, coefficient_, qr.factor);
    state_.frame->directions.add(direction_, coefficient_, qr.orthonormal);
    std::fill_n(&state_.diagonal[coefficient_], range, 1.0);
    coefficient_ += range;
    direction_ += stacked.rows;

    const HostMatrix overlap = product(Trans::no, qr.orthonormal, Trans::yes, qr.orthonormal);
    Derivatives& d = state_.log_det_derivatives;
    for (Index j = 0; j < overlap.cols; ++j) {
      d.gradient[owner[j]] += overlap(j, j);
      d.hessian(owner[j], owner[j]) += overlap(j, j);
      for (Index i = 0; i < overlap.rows; ++i) {
        d.hessian(owner[i], owner[j]) -= overlap(i, j) * overlap(i, j);
      }
    }
  }

 private:
  PenaltyState& state_;
  const std::vector<double>& log_lambda_;
  Index coefficient_ = 0;
  Index direction_ = 0;
};

}  // namespace

Penalty::Penalty(Backend& backend, Index coefficients, std::vector<PenaltyBlock> blocks)
    : backend_(backend),
      blocks_(std::move(blocks)),
      rotation_(backend, coefficients, coefficients) {
  Index rotated = 0;
  for (const PenaltyBlock& block : blocks_) {
    count_ += length(block.diagonals) + length(block.roots);
    if (!block.roots.empty()) {
      coupled_ = true;
      extra_directions_ -= block.roots.front().cols;
      for (const HostMatrix& root : block.roots) extra_directions_ += root.rows;
    }
    if (block.indicators && block.size > diagonal_run_.size) {
      diagonal_run_ = {block.first, block.size};
    }
    if (block.rotation.empty()) continue;
    rotation_.add_identity(rotated, rotated, block.first - rotated);
    rotation_.add(block.first, block.first, block.rotation);
    rotated = block.first + block.size;
  }
  rotation_.add_identity(rotated, rotated, coefficients - rotated);

  const std::vector<double> diagonal = at(std::vector<double>(count_)).diagonal;
  for (Index i = 0; i < coefficients; ++i) {
    if (diagonal[i] == 0) unpenalised_.push_back(i);
  }
}

PenaltyState Penalty::at(const std::vector<double>& log_lambda) const {
  const Index p = rotation_.cols();
  PenaltyState state{std::vector<double>(p), {}, {}, 0, Derivatives(count_)};
  if (coupled_) {
    state.frame = {{backend_, p, p}, {backend_, p, p}, {backend_, p + extra_directions_, p}};
  }
  StateBuilder builder(state, log_lambda);
  for (const PenaltyBlock& block : blocks_) {
    builder.advance_to(block.first);
    if (block.roots.empty()) {
      builder.add_diagonal(block);
    } else {
      builder.add_coupled(block);
    }
  }
  builder.advance_to(p);
  return state;
}

}  // namespace gpublas::gam
