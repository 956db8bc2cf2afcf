// The smoothing penalty S = sum_j lambda_j S_j, in coordinates that make it diagonal.
#pragma once

#include <optional>
#include <vector>

#include "gam/block_map.h"
#include "gam/factor.h"
#include "gam/newton.h"

namespace gpublas::gam {

// The penalties on one range of coefficients. `rotation` (an identity if empty) maps rotated
// coefficients to the model's, and separates the null space. Either the rotation makes every S_j
// diagonal, or S_j = roots[j]' roots[j] on the leading rotated coefficients and the block is
// coupled.
struct PenaltyBlock {
  Index first = 0;
  Index size = 0;
  HostMatrix rotation;
  std::vector<std::vector<double>> diagonals;
  std::vector<HostMatrix> roots;
  bool indicators = false;  // no row of the model has two nonzeros among these coefficients
};

// The penalty at given smoothing parameters. A coupled block is made diagonal by a further change
// of coordinates, the frame, that depends on them. Each lambda_j S_j is then a weighted sum of
// squares of `directions` times the coefficients. Without coupled blocks all these maps are
// identities, and absent.
struct PenaltyState {
  struct Share {
    Index first;
    std::vector<double> weights;
  };
  struct Frame {
    BlockMap to_rotated;
    BlockMap from_rotated;
    BlockMap directions;
  };

  std::vector<double> diagonal;
  std::vector<Share> shares;
  std::optional<Frame> frame;
  double log_det = 0;  // of the positive part, in the frame
  Derivatives log_det_derivatives;
};

class Penalty {
 public:
  // The blocks are in increasing order and do not overlap.
  Penalty(Backend& backend, Index coefficients, std::vector<PenaltyBlock> blocks);

  const BlockMap& rotation() const { return rotation_; }
  // The rotated coefficients that no penalty touches.
  const std::vector<Index>& unpenalised() const { return unpenalised_; }

  // The longest run on which H is diagonal.
  DiagonalRun diagonal_run() const { return diagonal_run_; }

  PenaltyState at(const std::vector<double>& log_lambda) const;

 private:
  Backend& backend_;
  std::vector<PenaltyBlock> blocks_;
  BlockMap rotation_;
  std::vector<Index> unpenalised_;
  DiagonalRun diagonal_run_;
  Index count_ = 0;
  Index extra_directions_ = 0;
  bool coupled_ = false;
};

}  // namespace gpublas::gam
