// A linear map whose matrix M is zero outside blocks that share no row and no column.
#pragma once

#include <vector>

#include "core/buffer.h"

namespace gpublas::gam {

class BlockMap {
 public:
  BlockMap(Backend& backend, Index rows, Index cols)
      : backend_(&backend), rows_(rows), cols_(cols) {}

  Index rows() const { return rows_; }
  Index cols() const { return cols_; }

  void add(Index row, Index col, const HostMatrix& block);
  void add_identity(Index row, Index col, Index size);

  // op(M) x on the left, or x op(M) on the right.
  Matrix<double> multiply(Side side, Trans trans, MatrixView<const double> x) const;
  std::vector<double> multiply(Trans trans, const std::vector<double>& x) const;

  // op(M) x op(M)'
  Matrix<double> sandwich(Trans trans, MatrixView<const double> x) const;

 private:
  struct Block {
    Index row;
    Index col;
    Index rows;
    Index cols;
    Matrix<double> values;  // empty for an identity
  };

  Backend* backend_;
  Index rows_;
  Index cols_;
  std::vector<Block> blocks_;
};

}  // namespace gpublas::gam
