#include "gam/compiled_family.h"

#include "kernels/catalogue.h"

namespace gpublas::gam {

CompiledFamily::CompiledFamily(Backend& backend, FamilySpec spec)
    : backend_(backend), spec_(std::move(spec)) {
  const Index count = length(spec_.theta);
  enters_ = HostMatrix(is_ordered() ? count + 3 : 2, count);
  for (Index k = 0; k < count; ++k) {
    if (is_ordered()) {
      std::fill_n(&enters_(k + 2, k), count - k, 1.0);
    } else {
      enters_(k, k) = 1;
    }
  }
  set_parameters(spec_.theta);
}

kernels::Jet CompiledFamily::bounded(Index k) const {
  const kernels::Jet theta{spec_.theta[k], 1};
  const double lower = spec_.lower[k];
  const double upper = spec_.upper[k];
  if (std::isinf(lower)) return theta;
  return lower + (std::isinf(upper) ? exp(theta) : (upper - lower) * exp(-softplus(-theta)));
}

std::vector<double> CompiledFamily::parameters() const {
  return spec_.estimated ? spec_.theta : std::vector<double>();
}

void CompiledFamily::set_parameters(const std::vector<double>& theta) {
  spec_.theta = theta;
  std::vector<double> values(enters_.rows, is_ordered() ? -1 : 0);
  for (Index k = 0; k < enters_.cols; ++k) {
    for (Index i = 0; i < enters_.rows; ++i) values[i] += enters_(i, k) * bounded(k).value;
  }
  if (is_ordered()) {
    values.front() = -HUGE_VAL;
    values.back() = HUGE_VAL;
  }
  values_ = {backend_, values};
}

void CompiledFamily::start(const Observations& rows, double* eta) {
  backend_.for_each(rows.count, 1,
                    kernels::StartPredictor{model(), rows, spec_.smallest_start, eta});
}

double CompiledFamily::linearise(const Observations& rows, const double* eta, double* weights,
                                 VectorView<double> residuals) {
  return backend_.reduce(rows.count, kernels::Linearise{model(), rows, eta, weights, residuals})[0];
}

bool CompiledFamily::is_canonical() const {
  using kernels::Distribution;
  using Kind = kernels::Link::Kind;
  const auto is = [&](Distribution distribution, Kind link) {
    return spec_.distribution == distribution && spec_.link.kind == link;
  };
  return is(Distribution::binomial, Kind::logit) || is(Distribution::poisson, Kind::log) ||
         is(Distribution::gaussian, Kind::identity) || is(Distribution::gamma, Kind::inverse);
}

void CompiledFamily::curvature(const Observations& rows, const double* eta, Slopes slopes,
                               MatrixView<double> out) {
  std::vector<double> changes(slopes.of == Slopes::Of::parameter ? enters_.rows : 0);
  for (Index i = 0; i < length(changes); ++i) {
    changes[i] = enters_(i, slopes.parameter) * bounded(slopes.parameter).a;
  }
  backend_.for_each(rows.count, 1,
                    kernels::Curvature{model(), rows, eta, slopes.of == Slopes::Of::expected,
                                       Buffer<double>(backend_, changes).data(), out});
}

void CompiledFamily::add_loss(const Observations& rows, const double* eta, double scale,
                              Loss& loss) {
  Derivatives in_values(enters_.rows);
  for (Index a = 0, b = 1; b < enters_.rows; ++a, ++b) {
    const auto [value, da, db, daa, dab, dbb] =
        backend_.reduce(rows.count, kernels::ParameterLikelihood{model(), rows, a, scale, eta});
    loss.value -= value;
    in_values.gradient[a] += da;
    in_values.gradient[b] += db;
    in_values.hessian(a, a) += daa;
    in_values.hessian(a, b) = in_values.hessian(b, a) = dab;
    in_values.hessian(b, b) += dbb;
  }
  const Index count = length(parameters());
  HostMatrix jacobian(enters_.rows, count + 1);
  for (Index k = 0; k < count; ++k) {
    const kernels::Jet map = bounded(k);
    for (Index i = 0; i < enters_.rows; ++i) {
      jacobian(i, k) = enters_(i, k) * map.a;
      loss.derivatives.hessian(k, k) -= in_values.gradient[i] * enters_(i, k) * map.aa;
    }
  }
  jacobian(1, count) = model().has_scale() ? scale : 0;
  loss.derivatives.hessian(count, count) -= in_values.gradient[1] * jacobian(1, count);
  loss.derivatives.add(-1, in_values.pulled_back(jacobian));
}

Likelihood CompiledFamily::describe(const Observations& rows, const double* eta, double scale,
                                    double* means, double* residuals) {
  const Sums sums =
      backend_.reduce(rows.count, kernels::Describe{model(), rows, scale, eta, means, residuals});
  return {sums[0], sums[1]};
}

}  // namespace gpublas::gam
