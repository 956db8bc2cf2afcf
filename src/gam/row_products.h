// Sums cross-products over the blocks of a structured matrix B.
#pragma once

#include <memory>
#include <vector>

#include "gam/design.h"

namespace gpublas::gam {

// Errors follow a first-order autoregression within each series of consecutive rows.
struct SerialCorrelation {
  double rho = 0;
  const int* starts = nullptr;  // on the host: not zero where a series starts
};

// B'WB
class RowProducts {
 public:
  virtual ~RowProducts() = default;

  // Adds the block that the design has loaded. Blocks come in order, and block 0 starts a new sum.
  // A lead comes before it, with the number -1.
  virtual void add(const Block& block, const std::vector<TermTile>& tiles,
                   const double* weights) = 0;
  virtual Matrix<double> finish() = 0;
};

std::unique_ptr<RowProducts> row_products(Backend& backend, Design& design,
                                          const SerialCorrelation& correlation);

// X'WV for a few vectors V.
class VectorProducts {
 public:
  VectorProducts(Backend& backend, const Design& design, Index count);

  // As above. `vectors` has no gaps, and a column for each row of the block.
  void add(const Block& block, MatrixView<const double> vectors, const double* weights);
  // With a last row of zeros, for the residual.
  Matrix<double> finish() const;

 private:
  Backend& backend_;
  const Design& design_;
  Index count_;
  Index dense_ = 0;
  Index shift_ = 0;
  std::unique_ptr<CellProducts> cells_;
  Matrix<double> sums_;
};

}  // namespace gpublas::gam
