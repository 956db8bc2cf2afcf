#include "gam/family.h"

#include "kernels/catalogue.h"

namespace gpublas::gam {

void CompiledFamily::start(const Observations& rows, double* eta) {
  backend_.for_each(rows.count, 1, kernels::StartPredictor{family_, rows, eta});
}

double CompiledFamily::linearise(const Observations& rows, const double* eta, double* weights,
                                 VectorView<double> residuals) {
  return backend_.reduce(rows.count, kernels::Linearise{family_, rows, eta, weights, residuals})[0];
}

double CompiledFamily::describe(const Observations& rows, const double* eta, double* means,
                                double* residuals) {
  return backend_.reduce(rows.count, kernels::Describe{family_, rows, eta, means, residuals})[0];
}

}  // namespace gpublas::gam
