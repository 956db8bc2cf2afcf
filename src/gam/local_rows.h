// The rows of this process, which one back end holds or streams.
#pragma once

#include <functional>
#include <optional>

#include "gam/row_products.h"
#include "gam/row_source.h"

namespace gpublas::gam {

// Host columns. Null weights are ones, and a null offset is zero.
struct ResponseSpec {
  const double* y;
  const double* weights;
  const double* offset;
  SerialCorrelation correlation;
};

// Host columns to fill.
struct RowResults {
  double* linear_predictors;
  double* means;
  double* residuals;
  double* working_weights;
};

struct Totals {
  double deviance = 0;
  Likelihood likelihood;
};

class LocalRows final : public CurvedRows {
 public:
  // The specifications must outlive this object. It leaves room for `squares` matrices of
  // coefficients by coefficients.
  LocalRows(Backend& backend, const DesignSpec& design, const ResponseSpec& response,
            Family& family, Index squares);

  RowSums at_start() override;
  RowSums at(const std::vector<double>& coefficients) override;
  LevelSums at_level(std::optional<double> level) override;
  double move_to(const std::vector<double>& coefficients) override;
  RowSums observed_at(const std::vector<double>& coefficients) override;
  CurvatureSums curvature_at(const std::vector<double>& coefficients, MatrixView<const double> v,
                             Slopes::Of weights) override;
  void add_loss(double scale, Loss& loss) override;

  // A lead has results, but is not in the totals.
  Totals describe(const std::vector<double>& coefficients, double scale, const RowResults& results);

  // Writes the diagonal of X V X' and the observed working residuals to the host. Returns the
  // column sums of X.
  std::vector<double> influence(const std::vector<double>& coefficients, MatrixView<const double> v,
                                double* variances, double* residuals);

 private:
  Observations observations(const Block& block);
  const double* offset(const Block& block);
  void set_level(const Block& block, double level);
  void predict(const Block& block, const Matrix<double>& column_coefficients);
  void keep_eta(const Block& block);
  // Of the loaded block, into `weights_`.
  void find_variances(const Matrix<double>& column_covariance);
  double linearise(const Block& block, VectorView<double> residuals);
  double linearise_observed(const Block& block);
  double linearise_start(const Block& block, VectorView<double> residuals);
  RowSums accumulate(const std::function<double(const Block&)>& linearise_block);

  Backend& backend_;
  Family& family_;
  ResponseSpec response_;
  Design design_;
  std::optional<Block> lead_;
  std::unique_ptr<RowProducts> products_;
  std::optional<VectorProducts> curvature_products_;
  // The means that are kept: as the coefficients, and as eta too unless the rows are streamed.
  Matrix<double> kept_beta_;
  Buffer<double> kept_eta_;
  Buffer<double> eta_;
  Buffer<double> weights_;
};

}  // namespace gpublas::gam
