#include "gam/predict.h"

#include "core/interrupt.h"
#include "dense/copy.h"
#include "kernels/catalogue.h"

namespace gpublas::gam {

void predict(Backend& backend, const DesignSpec& spec, const std::vector<double>& coefficients,
             const double* covariance, double* values, double* errors) {
  const Memory::Job job(backend.memory());
  RowData data(backend);
  Design design(backend, data, spec);
  const Matrix<double> beta = design.column_coefficients(coefficients);
  Matrix<double> spread;
  if (covariance != nullptr) {
    const Index p = spec.coefficients;
    spread = design.column_covariance({data.share(covariance, p * p), p, p, p});
  }
  const Buffer<double> sums(backend, design.blocks().front().count);
  for (const Design::Block& block : design.blocks()) {
    check_interrupt();
    design.load(block);
    dense::set_all(sums, 0);
    design.add_predictor(beta, sums.data());
    backend.download(sums.data(), values + block.first, block.count * kBytes<double>);
    if (covariance == nullptr) continue;
    dense::set_all(sums, 0);
    design.add_variance(spread, sums.data());
    backend.for_each(block.count, 1, kernels::Root{sums.data()});
    backend.download(sums.data(), errors + block.first, block.count * kBytes<double>);
  }
}

}  // namespace gpublas::gam
