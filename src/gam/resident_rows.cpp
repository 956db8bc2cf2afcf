#include "gam/resident_rows.h"

#include <cmath>

#include "core/interrupt.h"
#include "dense/copy.h"
#include "kernels/catalogue.h"

namespace gpublas::gam {

ResidentRows::ResidentRows(Backend& backend, const DesignSpec& design, const ResponseSpec& response,
                           Family& family)
    : backend_(backend),
      family_(family),
      data_(backend),
      response_{data_.share(response.y, design.rows),
                data_.share(response.weights, design.rows),
                data_.share(response.offset, design.rows),
                {response.correlation.rho, data_.share(response.correlation.starts, design.rows)}},
      design_(backend, data_, design),
      products_(row_products(backend, design_, response_.correlation)),
      eta_(backend, design_.blocks().front().count),
      weights_(backend, eta_.size()) {}

Observations ResidentRows::observations(const Block& block) const {
  return {block.first, block.count, response_.y, response_.weights};
}

const double* ResidentRows::offset(const Block& block) const {
  return response_.offset == nullptr ? nullptr : response_.offset + block.first;
}

void ResidentRows::set_level(const Block& block, double level) {
  backend_.for_each(block.count, 1, kernels::SetPredictor{offset(block), level, eta_.data()});
}

void ResidentRows::predict(const Block& block, const Matrix<double>& column_coefficients) {
  design_.load(block);
  set_level(block, 0);
  design_.add_predictor(column_coefficients, eta_.data());
}

double ResidentRows::linearise(const Block& block, VectorView<double> residuals) {
  return family_.linearise(observations(block), eta_.data(), weights_.data(), residuals);
}

double ResidentRows::linearise_start(const Block& block, VectorView<double> residuals) {
  family_.start(observations(block), eta_.data());
  const double deviance = linearise(block, residuals);
  backend_.for_each(block.count, 1, kernels::AddPredictor{offset(block), eta_.data(), residuals});
  return deviance;
}

RowSums ResidentRows::accumulate(const std::function<double(const Block&)>& linearise_block) {
  double deviance = 0;
  for (const Block& block : design_.blocks()) {
    check_interrupt();
    deviance += linearise_block(block);
    products_->add(block, design_.tiles(), weights_.data());
  }
  return {design_.map().sandwich(Trans::yes, products_->finish().view()), deviance};
}

RowSums ResidentRows::at_start() {
  return accumulate([&](const Block& block) {
    design_.load(block);
    return linearise_start(block, design_.residuals());
  });
}

RowSums ResidentRows::at(const std::vector<double>& coefficients) {
  const Matrix<double> beta = design_.column_coefficients(coefficients);
  return accumulate([&](const Block& block) {
    predict(block, beta);
    return linearise(block, design_.residuals());
  });
}

void ResidentRows::keep_eta(const Block& block) {
  const Block& last = design_.blocks().back();
  if (kept_eta_.size() == 0) kept_eta_ = {backend_, last.first + last.count};
  backend_.blas<double>().copy(eta_.view().segment(0, block.count),
                               kept_eta_.view().segment(block.first, block.count));
}

double ResidentRows::move_to(const std::vector<double>& coefficients) {
  const Matrix<double> beta = design_.column_coefficients(coefficients);
  double deviance = 0;
  for (const Block& block : design_.blocks()) {
    check_interrupt();
    predict(block, beta);
    keep_eta(block);
    deviance += linearise(block, design_.residuals());
  }
  return deviance;
}

double ResidentRows::linearise_observed(const Block& block) {
  const double deviance = linearise(block, design_.residuals());
  if (family_.is_canonical() || !std::isfinite(deviance)) return deviance;
  const Matrix<double> observed(backend_, 2, block.count);
  family_.curvature(observations(block), eta_.data(), {Slopes::Of::observed}, observed.view());
  backend_.for_each(
      block.count, 1,
      kernels::UseObserved{observed.view().row(0), weights_.data(), design_.residuals()});
  return deviance;
}

RowSums ResidentRows::observed_at(const std::vector<double>& coefficients) {
  const Matrix<double> beta = design_.column_coefficients(coefficients);
  return accumulate([&](const Block& block) {
    predict(block, beta);
    keep_eta(block);
    return linearise_observed(block);
  });
}

void ResidentRows::find_variances(const Matrix<double>& column_covariance) {
  dense::set_all(weights_, 0);
  design_.add_variance(column_covariance, weights_.data());
}

CurvatureSums ResidentRows::curvature_at(const std::vector<double>& coefficients,
                                         MatrixView<const double> v, Slopes::Of weights) {
  const Index count = length(family_.parameters());
  const Index p = length(coefficients);
  if (!curvature_products_) curvature_products_.emplace(backend_, design_, count + 1);
  const Matrix<double> beta = design_.column_coefficients(coefficients);
  const Matrix<double> spread = design_.column_covariance(v);
  const Matrix<double> space(backend_, count + 1, eta_.size());
  const Matrix<double> pairs(backend_, 2, eta_.size());
  CurvatureSums sums{{}, HostMatrix(p, count), std::vector<double>(count)};
  for (const Block& block : design_.blocks()) {
    check_interrupt();
    predict(block, beta);
    find_variances(spread);
    const MatrixView<double> vectors = space.view().col_range(0, block.count);
    const MatrixView<double> pair = pairs.view().col_range(0, block.count);
    for (Index k = 0; k < count; ++k) {
      family_.curvature(observations(block), eta_.data(), {Slopes::Of::parameter, k}, pair);
      sums.direct[k] +=
          backend_.reduce(block.count, kernels::WeightedTotal{weights_.data(), pair.row(0)})[0];
      backend_.for_each(
          1, block.count,
          kernels::Copy<double, double>{pair.row_range(1, 1), vectors.row_range(k, 1)});
    }
    family_.curvature(observations(block), eta_.data(), {weights}, pair);
    backend_.for_each(1, block.count,
                      kernels::Multiply{pair.row_range(1, 1), as_row(weights_.view()),
                                        vectors.row_range(count, 1)});
    dense::set_all(weights_, 1);
    curvature_products_->add(block, vectors, weights_.data());
  }
  const Matrix<double> products = curvature_products_->finish();
  sums.score_slopes = dense::to_host(backend_, products.view().block(0, 0, p, count));
  sums.through_eta = dense::to_host(backend_, products.view().col(count).segment(0, p));
  return sums;
}

std::vector<double> ResidentRows::influence(const std::vector<double>& coefficients,
                                            MatrixView<const double> v, double* variances,
                                            double* residuals) {
  const Matrix<double> spread = design_.column_covariance(v);
  const Matrix<double> beta = design_.column_coefficients(coefficients);
  VectorProducts totals(backend_, design_, 1);
  for (const Block& block : design_.blocks()) {
    check_interrupt();
    predict(block, beta);
    linearise_observed(block);
    backend_.for_each(
        1, block.count,
        kernels::Copy<double, double>{as_row(design_.residuals()), as_row(weights_.view())});
    backend_.download(weights_.data(), residuals + block.first, block.count * kBytes<double>);
    find_variances(spread);
    backend_.download(weights_.data(), variances + block.first, block.count * kBytes<double>);
    dense::set_all(weights_, 1);
    totals.add(block, as_row(weights_.view().segment(0, block.count)), weights_.data());
  }
  return dense::to_host(backend_, totals.finish().view().col(0).segment(0, v.rows));
}

void ResidentRows::add_loss(double scale, Loss& loss) {
  for (const Block& block : design_.blocks()) {
    check_interrupt();
    family_.add_loss(observations(block), kept_eta_.data() + block.first, scale, loss);
  }
}

Totals ResidentRows::describe(const std::vector<double>& coefficients, double scale,
                              const RowResults& results) {
  const Matrix<double> beta = design_.column_coefficients(coefficients);
  const Buffer<double> means(backend_, eta_.size());
  const Buffer<double> residuals(backend_, eta_.size());
  Totals total;
  for (const Block& block : design_.blocks()) {
    predict(block, beta);
    total.deviance += linearise(block, residuals.view());
    const Likelihood part =
        family_.describe(observations(block), eta_.data(), scale, means.data(), residuals.data());
    total.likelihood.log_likelihood += part.log_likelihood;
    total.likelihood.saturated_deviance += part.saturated_deviance;
    const auto deliver = [&](const Buffer<double>& values, double* host) {
      backend_.download(values.data(), host + block.first, block.count * kBytes<double>);
    };
    deliver(eta_, results.linear_predictors);
    deliver(means, results.means);
    deliver(residuals, results.residuals);
    deliver(weights_, results.working_weights);
  }
  return total;
}

// Reweighted least squares for one coefficient, from the family's starting means.
double ResidentRows::null_deviance(std::optional<double> level) {
  constexpr int kMostSteps = 50;
  constexpr double kTolerance = 1e-12;
  const int steps = level ? 1 : kMostSteps;
  const Buffer<double> residuals(backend_, eta_.size());
  double deviance = NAN;
  for (int step = 0; step < steps; ++step) {
    deviance = 0;
    double score = 0;
    double information = 0;
    for (const Block& block : design_.blocks()) {
      if (level) set_level(block, *level);
      deviance +=
          level ? linearise(block, residuals.view()) : linearise_start(block, residuals.view());
      const Sums sums =
          backend_.reduce(block.count, kernels::WeightedTotal{weights_.data(), residuals.view()});
      score += sums[0];
      information += sums[1];
    }
    if (level && !(score * score / information > kTolerance * deviance)) break;
    level = level.value_or(0) + score / information;
  }
  return deviance;
}

}  // namespace gpublas::gam
