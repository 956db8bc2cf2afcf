#include "gam/block_map.h"

#include <utility>

#include "blas/products.h"
#include "dense/copy.h"

namespace gpublas::gam {

void BlockMap::add(Index row, Index col, const HostMatrix& block) {
  if (block.empty()) return;
  blocks_.push_back({row, col, block.rows, block.cols, Matrix<double>(*backend_, block)});
}

void BlockMap::add_identity(Index row, Index col, Index size) {
  if (!blocks_.empty()) {
    Block& last = blocks_.back();
    if (last.values.rows() == 0 && last.row + last.rows == row && last.col + last.cols == col) {
      last.rows = last.cols += size;
      return;
    }
  }
  blocks_.push_back({row, col, size, size, {}});
}

Matrix<double> BlockMap::multiply(Side side, Trans trans, MatrixView<const double> x) const {
  const bool left = side == Side::left;
  const bool from_columns = left == (trans == Trans::no);
  const Index extent = from_columns ? rows_ : cols_;
  Matrix<double> result = dense::zeros(*backend_, left ? extent : x.rows, left ? x.cols : extent);
  const auto part = [left](auto matrix, std::pair<Index, Index> range) {
    return left ? matrix.row_range(range.first, range.second)
                : matrix.col_range(range.first, range.second);
  };
  const blas::Products<double> products{*backend_};
  for (const Block& block : blocks_) {
    const std::pair rows{block.row, block.rows};
    const std::pair cols{block.col, block.cols};
    const MatrixView<const double> from = part(x, from_columns ? cols : rows);
    const MatrixView<double> to = part(result.view(), from_columns ? rows : cols);
    if (block.values.rows() == 0) {
      dense::copy(*backend_, from, to);
    } else if (left) {
      products.gemm(trans, Trans::no, 1, block.values.view(), from, 0, to);
    } else {
      products.gemm(Trans::no, trans, 1, from, block.values.view(), 0, to);
    }
  }
  return result;
}

std::vector<double> BlockMap::multiply(Trans trans, const std::vector<double>& x) const {
  return multiply(Side::left, trans, Matrix<double>(*backend_, x).view()).to_host().values;
}

Matrix<double> BlockMap::sandwich(Trans trans, MatrixView<const double> x) const {
  return multiply(Side::left, trans, multiply(Side::right, flipped(trans), x).view());
}

}  // namespace gpublas::gam
