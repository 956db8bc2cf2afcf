#include "gam/predict.h"

#include "core/interrupt.h"
#include "dense/copy.h"
#include "kernels/catalogue.h"

namespace gpublas::gam {

void predict(Backend& backend, const DesignSpec& spec, const std::vector<double>& coefficients,
             const double* covariance, double* values, double* errors) {
  const Memory::Job job(backend.memory());
  Design design(backend, spec, covariance == nullptr ? Demand{} : Demand{2, 2});
  const Matrix<double> beta = design.column_coefficients(coefficients);
  Matrix<double> spread;
  if (covariance != nullptr) {
    const Index p = spec.coefficients;
    Buffer<double> copy;
    spread = design.column_covariance({visible(backend, covariance, p * p, copy), p, p, p});
  }
  const Buffer<double> sums(backend, design.block_rows());
  const Buffer<double> variances(backend, covariance == nullptr ? 0 : sums.size());
  for (const Block& block : design.blocks()) {
    check_interrupt();
    design.load(block);
    dense::set_all(sums, 0);
    design.add_predictor(beta, sums.data());
    if (covariance != nullptr) {
      dense::set_all(variances, 0);
      design.add_variance(spread, variances.data());
      backend.for_each(block.count, 1, kernels::Root{variances.data()});
    }
    // A download waits for this work, so the next block sets out first.
    if (&block != &design.blocks().back()) design.load(design.blocks()[block.number + 1]);
    const Index bytes = block.count * kBytes<double>;
    backend.download(sums.data(), values + block.first, bytes);
    if (covariance != nullptr) backend.download(variances.data(), errors + block.first, bytes);
  }
}

}  // namespace gpublas::gam
