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
  // 1 if the first row is another process's last, and only precedes the second.
  Index lead = 0;
};

// The memory that a job needs beside its model matrix.
struct Demand {
  Index coefficient_squares = 0;  // matrices of coefficients by coefficients
  Index column_squares = 0;       // the same for the columns of B
  Index row_bytes = 0;
};

// The memory that is left beside those squares and `least` bytes more, or an error if none is.
// `wanted` is what the job could use.
Index room_beside(Backend& backend, const Demand& demand, Index coefficients, Index columns,
                  Index least = 0, Index wanted = 0);

// B has one extra dense column for the working residual, which M maps to a last coefficient. One
// cross-product then holds X'WX, X'Wr and r'Wr.
class Design {
 public:
  // `spec` must outlive this object. The rows are streamed if they do not fit.
  Design(Backend& backend, const DesignSpec& spec, const Demand& demand);

  const BlockMap& map() const { return map_; }
  const std::vector<Block>& blocks() const { return blocks_; }  // without any lead
  Index block_rows() const { return blocks_.front().count; }    // the most
  RowData& data() { return data_; }
  // What may be kept about the rows, to speed up later passes.
  Index cache_bytes() const { return cache_bytes_; }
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
  MatrixView<double> dense_values() const;  // a column for each row, without the residual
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

  void arrange(const DesignSpec& spec);
  void plan_blocks(const DesignSpec& spec, const Demand& demand);
  MatrixView<double> tile(const Group& group) const;
  kernels::TermRows rows_of(const Group& group) const;

  Backend& backend_;
  std::vector<Group> groups_;
  BlockMap map_;
  Matrix<double> orthogonaliser_;
  std::vector<Block> blocks_;
  RowData data_;
  Index cache_bytes_ = 0;
  Block loaded_{0, -1, 0};
};

}  // namespace gpublas::gam
