// The row seam: coefficients go in and coefficient-sized sums come out, wherever the rows are.
#pragma once

#include <optional>
#include <vector>

#include "gam/family.h"

namespace gpublas::gam {

struct RowSums {
  // [X r]' W [X r], for the working weights W and the working residual r.
  Matrix<double> products;
  double deviance = 0;
};

// With h the diagonal of X V X', w the chosen weights and s the scores.
struct CurvatureSums {
  std::vector<double> through_eta;  // X' (h dw/deta)
  HostMatrix score_slopes;          // X' ds/dtheta
  std::vector<double> direct;       // h' dw/dtheta
};

// For a model of one coefficient, which is added to the offset.
struct LevelSums {
  double deviance = 0;
  double score = 0;
  double information = 0;
};

class RowSource {
 public:
  virtual ~RowSource() = default;

  // At the family's starting means, with r measured from coefficients of zero.
  virtual RowSums at_start() = 0;
  virtual RowSums at(const std::vector<double>& coefficients) = 0;
  // Without a level, as at_start().
  virtual LevelSums at_level(std::optional<double> level) = 0;

  // Returns the deviance at these coefficients, and keeps their means for add_loss().
  virtual double move_to(const std::vector<double>& coefficients) = 0;
  // At the family's current parameters.
  virtual void add_loss(double scale, Loss& loss) = 0;
};

// With what a search on the model's own criterion needs too.
class CurvedRows : public RowSource {
 public:
  // With the observed weights in place of the expected ones. This keeps the means too.
  virtual RowSums observed_at(const std::vector<double>& coefficients) = 0;
  virtual CurvatureSums curvature_at(const std::vector<double>& coefficients,
                                     MatrixView<const double> v, Slopes::Of weights) = 0;
};

}  // namespace gpublas::gam
