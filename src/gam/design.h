// A model matrix that is never formed: X = B M, where a row of B has few nonzeros and is evaluated
// one block of rows at a time, and the small map M is applied to sums over rows.
#pragma once

#include <vector>

#include "gam/block_map.h"
#include "gam/term.h"

namespace gpublas::gam {

struct DesignSpec {
  Index rows = 0;
  Index coefficients = 0;
  std::vector<TermSpec> terms;
  // An upper triangular U. The leading dense columns are replaced by their product with the
  // inverse of U, before any sum is taken.
  HostMatrix orthogonaliser;
};

// B has one extra dense column for the working residual, which M maps to a last coefficient. One
// cross-product then holds X'WX, X'Wr and r'Wr.
class Design {
 public:
  struct Block {
    Index number;
    Index first;
    Index count;
  };

  Design(Backend& backend, RowData& data, const DesignSpec& spec);

  const BlockMap& map() const { return map_; }
  const std::vector<Block>& blocks() const { return blocks_; }
  // Of the columns of B, with the dense ones first.
  std::vector<TermLayout> layouts() const;

  // M beta, which add_predictor() takes.
  Matrix<double> column_coefficients(std::vector<double> coefficients) const;

  // M V M', which add_variance() takes.
  Matrix<double> column_covariance(MatrixView<const double> covariance) const;

  // Evaluates a block's rows. The calls below work on the block that is loaded.
  void load(const Block& block);
  void add_predictor(const Matrix<double>& column_coefficients, double* eta) const;
  void add_variance(const Matrix<double>& column_covariance, double* variances) const;
  VectorView<double> residuals() const;
  std::vector<TermTile> tiles() const;

 private:
  // All dense terms share the first group; every other term is a group of its own.
  struct Group {
    TermLayout layout;
    std::vector<Term> terms;
    Buffer<int> bases;
    Buffer<int> offsets;
    Matrix<double> values;
    Buffer<int> cells;
  };

  void arrange(RowData& data, const DesignSpec& spec);
  void allocate_tiles(Index rows);
  MatrixView<double> tile(const Group& group) const;
  kernels::TermRows rows_of(const Group& group) const;

  Backend& backend_;
  std::vector<Group> groups_;
  BlockMap map_;
  Matrix<double> orthogonaliser_;
  std::vector<Block> blocks_;
  Block loaded_{-1, 0, 0};
};

}  // namespace gpublas::gam
