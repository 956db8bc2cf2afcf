#include "gam/local_rows.h"

#include <cmath>

#include "core/interrupt.h"
#include "dense/copy.h"
#include "kernels/catalogue.h"

namespace gpublas::gam {

namespace {

Demand demand_of(const Backend& backend, const ResponseSpec& response, Index squares) {
  const auto bytes = [&](const auto* column) {
    return column == nullptr || backend.is_host() ? 0 : static_cast<Index>(sizeof *column);
  };
  // Whitening doubles the sparse columns.
  return {squares, response.correlation.rho == 0 ? 3 : 8,
          kBytes<double> + bytes(response.y) + bytes(response.weights) + bytes(response.offset) +
              bytes(response.correlation.starts)};
}

}  // namespace

LocalRows::LocalRows(Backend& backend, const DesignSpec& design, const ResponseSpec& response,
                     Family& family, Index squares)
    : backend_(backend),
      family_(family),
      response_(response),
      design_(backend, design, demand_of(backend, response, squares)),
      lead_(design.lead > 0 ? std::optional(Block{-1, 0, design.lead}) : std::nullopt),
      products_(row_products(backend, design_, response_.correlation)),
      eta_(backend, design_.block_rows()),
      weights_(backend, eta_.size()) {}

Observations LocalRows::observations(const Block& block) {
  return {block.first, block.count, design_.data().share(response_.y, block),
          design_.data().share(response_.weights, block)};
}

const double* LocalRows::offset(const Block& block) {
  return design_.data().share(response_.offset, block);
}

void LocalRows::set_level(const Block& block, double level) {
  backend_.for_each(block.count, 1, kernels::SetPredictor{offset(block), level, eta_.data()});
}

void LocalRows::predict(const Block& block, const Matrix<double>& column_coefficients) {
  design_.load(block);
  set_level(block, 0);
  design_.add_predictor(column_coefficients, eta_.data());
}

double LocalRows::linearise(const Block& block, VectorView<double> residuals) {
  return family_.linearise(observations(block), eta_.data(), weights_.data(), residuals);
}

double LocalRows::linearise_start(const Block& block, VectorView<double> residuals) {
  family_.start(observations(block), eta_.data());
  const double deviance = linearise(block, residuals);
  backend_.for_each(block.count, 1, kernels::AddPredictor{offset(block), eta_.data(), residuals});
  return deviance;
}

RowSums LocalRows::accumulate(const std::function<double(const Block&)>& linearise_block) {
  const auto add = [&](const Block& block) {
    check_interrupt();
    const double deviance = linearise_block(block);
    products_->add(block, design_.tiles(), weights_.data());
    return deviance;
  };
  if (lead_) add(*lead_);
  double deviance = 0;
  for (const Block& block : design_.blocks()) deviance += add(block);
  return {design_.map().sandwich(Trans::yes, products_->finish().view()), deviance};
}

RowSums LocalRows::at_start() {
  return accumulate([&](const Block& block) {
    design_.load(block);
    return linearise_start(block, design_.residuals());
  });
}

RowSums LocalRows::at(const std::vector<double>& coefficients) {
  const Matrix<double> beta = design_.column_coefficients(coefficients);
  return accumulate([&](const Block& block) {
    predict(block, beta);
    return linearise(block, design_.residuals());
  });
}

void LocalRows::keep_eta(const Block& block) {
  if (design_.data().is_streamed()) return;
  const Block& last = design_.blocks().back();
  if (kept_eta_.size() == 0) kept_eta_ = {backend_, last.first + last.count};
  backend_.blas<double>().copy(eta_.view().segment(0, block.count),
                               kept_eta_.view().segment(block.first, block.count));
}

double LocalRows::move_to(const std::vector<double>& coefficients) {
  kept_beta_ = design_.column_coefficients(coefficients);
  double deviance = 0;
  for (const Block& block : design_.blocks()) {
    check_interrupt();
    predict(block, kept_beta_);
    keep_eta(block);
    deviance += linearise(block, design_.residuals());
  }
  return deviance;
}

double LocalRows::linearise_observed(const Block& block) {
  const double deviance = linearise(block, design_.residuals());
  if (family_.is_canonical() || !std::isfinite(deviance)) return deviance;
  const Matrix<double> observed(backend_, 2, block.count);
  family_.curvature(observations(block), eta_.data(), {Slopes::Of::observed}, observed.view());
  backend_.for_each(
      block.count, 1,
      kernels::UseObserved{observed.view().row(0), weights_.data(), design_.residuals()});
  return deviance;
}

RowSums LocalRows::observed_at(const std::vector<double>& coefficients) {
  kept_beta_ = design_.column_coefficients(coefficients);
  return accumulate([&](const Block& block) {
    predict(block, kept_beta_);
    keep_eta(block);
    return linearise_observed(block);
  });
}

void LocalRows::find_variances(const Matrix<double>& column_covariance) {
  dense::set_all(weights_, 0);
  design_.add_variance(column_covariance, weights_.data());
}

CurvatureSums LocalRows::curvature_at(const std::vector<double>& coefficients,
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
      dense::copy(backend_, pair.row_range(1, 1), vectors.row_range(k, 1));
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

std::vector<double> LocalRows::influence(const std::vector<double>& coefficients,
                                         MatrixView<const double> v, double* variances,
                                         double* residuals) {
  const Matrix<double> spread = design_.column_covariance(v);
  const Matrix<double> beta = design_.column_coefficients(coefficients);
  VectorProducts totals(backend_, design_, 1);
  for (const Block& block : design_.blocks()) {
    check_interrupt();
    predict(block, beta);
    linearise_observed(block);
    dense::copy(backend_, as_row(design_.residuals()), as_row(weights_.view()));
    backend_.download(weights_.data(), residuals + block.first, block.count * kBytes<double>);
    find_variances(spread);
    backend_.download(weights_.data(), variances + block.first, block.count * kBytes<double>);
    dense::set_all(weights_, 1);
    totals.add(block, as_row(weights_.view().segment(0, block.count)), weights_.data());
  }
  return dense::to_host(backend_, totals.finish().view().col(0).segment(0, v.rows));
}

void LocalRows::add_loss(double scale, Loss& loss) {
  for (const Block& block : design_.blocks()) {
    check_interrupt();
    const bool streamed = design_.data().is_streamed();
    if (streamed) predict(block, kept_beta_);
    family_.add_loss(observations(block), streamed ? eta_.data() : kept_eta_.data() + block.first,
                     scale, loss);
  }
}

Totals LocalRows::describe(const std::vector<double>& coefficients, double scale,
                           const RowResults& results) {
  const Matrix<double> beta = design_.column_coefficients(coefficients);
  const Buffer<double> means(backend_, eta_.size());
  const Buffer<double> residuals(backend_, eta_.size());
  const auto describe_block = [&](const Block& block) {
    check_interrupt();
    predict(block, beta);
    const Totals part{
        linearise(block, residuals.view().segment(0, block.count)),
        family_.describe(observations(block), eta_.data(), scale, means.data(), residuals.data())};
    const auto deliver = [&](const Buffer<double>& values, double* host) {
      backend_.download(values.data(), host + block.first, block.count * kBytes<double>);
    };
    deliver(eta_, results.linear_predictors);
    deliver(means, results.means);
    deliver(residuals, results.residuals);
    deliver(weights_, results.working_weights);
    return part;
  };
  if (lead_) describe_block(*lead_);
  Totals total;
  for (const Block& block : design_.blocks()) {
    const Totals part = describe_block(block);
    total.deviance += part.deviance;
    total.likelihood.log_likelihood += part.likelihood.log_likelihood;
    total.likelihood.saturated_deviance += part.likelihood.saturated_deviance;
  }
  return total;
}

LevelSums LocalRows::at_level(std::optional<double> level) {
  const Buffer<double> residuals(backend_, eta_.size());
  LevelSums total;
  for (const Block& block : design_.blocks()) {
    check_interrupt();
    if (level) set_level(block, *level);
    const VectorView<double> own = residuals.view().segment(0, block.count);
    total.deviance += level ? linearise(block, own) : linearise_start(block, own);
    const Sums sums = backend_.reduce(block.count, kernels::WeightedTotal{weights_.data(), own});
    total.score += sums[0];
    total.information += sums[1];
  }
  return total;
}

}  // namespace gpublas::gam
