// The row seam: coefficients go in and coefficient-sized sums come out, wherever the rows are.
#pragma once

#include <vector>

#include "gam/family.h"

namespace gpublas::gam {

struct RowSums {
  // [X r]' W [X r], for the working weights W and the working residual r.
  Matrix<double> products;
  double deviance = 0;
};

class RowSource {
 public:
  virtual ~RowSource() = default;

  // At the family's starting means, with r measured from coefficients of zero.
  virtual RowSums at_start() = 0;
  virtual RowSums at(const std::vector<double>& coefficients) = 0;

  // Returns the deviance at these coefficients, and keeps their means for add_loss().
  virtual double move_to(const std::vector<double>& coefficients) = 0;
  // At the family's current parameters.
  virtual void add_loss(double scale, Loss& loss) = 0;
};

}  // namespace gpublas::gam
