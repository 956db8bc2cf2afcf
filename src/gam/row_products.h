// Sums B'WB over the blocks of a structured matrix B.
#pragma once

#include <memory>
#include <vector>

#include "gam/design.h"

namespace gpublas::gam {

// Errors follow a first-order autoregression within each series of consecutive rows.
struct SerialCorrelation {
  double rho = 0;
  const int* starts = nullptr;  // in back-end memory: not zero where a series starts
};

class RowProducts {
 public:
  virtual ~RowProducts() = default;

  // Adds the block that the design has loaded. Blocks come in order, and block 0 starts a new sum.
  virtual void add(const Design::Block& block, const std::vector<TermTile>& tiles,
                   const double* weights) = 0;
  virtual Matrix<double> finish() = 0;
};

std::unique_ptr<RowProducts> row_products(Backend& backend, const Design& design,
                                          const SerialCorrelation& correlation);

}  // namespace gpublas::gam
