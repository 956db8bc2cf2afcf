// What mgcv's constraints and penalty scales need from all the rows of a basis.
#pragma once

#include <vector>

#include "gam/design.h"

namespace gpublas::gam {

struct BasisTotals {
  std::vector<double> sums;     // of each column
  std::vector<double> squares;  // of each column
  double norm = 0;              // the greatest sum of sizes in a row
};

// Of a design whose one term is dense.
BasisTotals basis_totals(Backend& backend, const DesignSpec& spec);

}  // namespace gpublas::gam
