// With K = L L' the covariance of the observations, and C that of the prediction sites with them:
//
//   V = C L^-T          U = L^-1 X G^-T, where G G' = X' K^-1 X          H = X_new G^-T
//   g = U' L^-1 y       r = L^-1 y - U g
//
// The conditional mean is H g + V r, and its covariance K_new - V V' + (H - V U)(H - V U)'. For a
// known trend, g holds its coefficients, G is the identity and the last term is left out.
#include "gp/process.h"

#include <limits>

#include "blas/products.h"
#include "core/error.h"
#include "core/interrupt.h"
#include "dense/apply.h"
#include "dense/fold.h"
#include "kernels/catalogue.h"

namespace gpublas::gp {
namespace {

using dense::cells_of;
using kernels::Total;

// Up to this many columns, solving them one by one is quicker than trsm.
constexpr Index kFewColumns = 3;

// Memory that is kept from call to call, and only ever grows.
class Space {
 public:
  Array take(const Array& like, Index rows, Index cols) {
    if (!whole_.storage || whole_.rows < checked_product(rows, cols)) {
      whole_ = {};
      whole_ = Array::vector(like.backend(), like.type, checked_product(rows, cols));
    }
    return {whole_.storage, like.type, 2, rows, cols, 0, std::max<Index>(rows, 1)};
  }

  Array filled(const Array& like, Data::In host) {
    Array x = take(like, host.rows, host.cols);
    if (host.ld == host.rows) {
      dense::upload(host.data, kDouble, x);
    } else {
      for (Index j = 0; j < x.cols; ++j)
        dense::upload(&host(0, j), kDouble, x.block(0, j, x.rows, 1));
    }
    return x;
  }

 private:
  Array whole_;
};

struct Factor {
  std::optional<Parameters> parameters;  // none until the factor is whole
  Space space;
  Array lower;
  double log_determinant = 0;
};

struct Trend {
  Array basis;         // U, if the trend is estimated
  Array root;          // G, likewise
  Array coefficients;  // g
  Array residuals;     // r

  bool estimated() const { return root.storage != nullptr; }
};

template <typename T>
class ProcessIn final : public Process {
 public:
  explicit ProcessIn(Sites sites)
      : sites_(std::move(sites)), like_(sites_.observed.hold()), products_{like_.backend()} {}

  const Sites& sites() const override { return sites_; }
  Index factorisations() const override { return factorisations_; }

  std::vector<double> log_likelihood(const Parameters& parameters, const Data& data) override {
    const Memory::Job job(backend().memory());
    const Factor& factor = factor_for(parameters);
    std::vector<double> values = squares(fit(factor, data).residuals, Trans::no);
    const double constant = static_cast<double>(observed()) * std::log(2 * kernels::kPi);
    for (double& value : values) value = -(value + factor.log_determinant + constant) / 2;
    return values;
  }

  void krige(const Parameters& parameters, const Data& data, MatrixView<double> means,
             double* variances) override {
    const Memory::Job job(backend().memory());
    const Factor& factor = factor_for(parameters);
    const Trend trend = fit(factor, data);
    const Covariance covariance(backend(), parameters);
    const Index width = observed() + data.x.cols + data.y.cols;
    const Index most = ceil_div(backend().work_bytes(), width * kBytes<T>);
    if (means.rows <= most) sites_.cross.hold();
    for (Index first = 0; first < means.rows; first += most) {
      check_interrupt();
      const Index count = std::min(most, means.rows - first);
      const Array v = block_.take(like_, count, observed());
      whiten_cross(covariance, factor, first, v);
      const auto [mean, leverage] = predict(trend, v, data.new_x.row_range(first, count));
      const std::vector<double> explained = squares(v, Trans::yes);
      const std::vector<double> unsure =
          trend.estimated() ? squares(leverage, Trans::yes) : std::vector<double>(count);
      for (Index i = 0; i < count; ++i) {
        variances[first + i] = std::max(parameters.variance() - explained[i], 0.0) + unsure[i];
      }
      for (Index j = 0; j < means.cols; ++j) {
        dense::download(mean.block(0, j, count, 1), &means(first, j), kDouble);
      }
    }
  }

  Array simulate(const Parameters& parameters, const Data& data,
                 const std::function<Normals()>& draw) override {
    const Memory::Job job(backend().memory());
    const Factor& factor = factor_for(parameters);
    const Trend trend = fit(factor, data);
    Normals normals;
    condition(parameters, factor, [&] { normals = draw(); });
    Array draws = Array::allocate(backend(), like_.type, 2, normals.sites.rows, normals.sites.cols);
    if (draws.size() == 0) return draws;
    const auto [mean, leverage] = predict(trend, cross_, data.new_x);
    const Array noise = noise_.filled(like_, normals.sites);
    if (noise.cols == 1) {
      products_->trmv(Trans::no, Diag::stored, lower(conditional_.lower), view(noise).col(0));
    } else {
      products_->trmm(Side::left, Uplo::lower, Trans::no, Diag::stored, 1, view(conditional_.lower),
                      view(noise));
    }
    backend().for_each(draws.rows, draws.cols,
                       kernels::ComposeDraws{sources(parameters), cells_of(mean), cells_of(noise),
                                             draws.cols / data.y.cols, cells_of(draws)});
    if (trend.estimated()) add_product(1, leverage, noise_.filled(like_, normals.trend), 1, draws);
    return draws;
  }

 private:
  Backend& backend() const { return like_.backend(); }
  Index observed() const { return like_.rows; }
  static MatrixView<T> view(const Array& x) { return x.view<T>(); }
  static Structured<const T> lower(const Array& x) {
    return triangular<const T>(view(x), Uplo::lower);
  }
  static std::vector<double> squares(const Array& x, Trans trans) {
    return dense::values_of(dense::fold(Total::squares, x, trans, false));
  }

  // c = alpha op(a) b + beta c
  void add_product(T alpha, const Array& a, const Array& b, T beta, const Array& c,
                   Trans trans = Trans::no) const {
    products_.gemm(trans, Trans::no, alpha, view(a), view(b), beta, view(c));
  }

  // x = x root^-T
  void divide(const Array& x, const Array& root) const {
    products_->trsm(Side::right, Uplo::lower, Trans::yes, Diag::stored, 1, view(root), view(x));
  }

  Array whitened(const Factor& factor, Array x) const {
    if (x.cols > kFewColumns) {
      products_->trsm(Side::left, Uplo::lower, Trans::no, Diag::stored, 1, view(factor.lower),
                      view(x));
      return x;
    }
    for (Index j = 0; j < x.cols; ++j) {
      products_->trsv(Trans::no, Diag::stored, lower(factor.lower), view(x).col(j));
    }
    return x;
  }

  // The more recently used factor stands first.
  const Factor& factor_for(const Parameters& parameters) {
    Factor& factor = factors_[0];
    if (factor.parameters == parameters) return factor;
    if (factor.parameters || factors_[1].parameters == parameters) std::swap(factor, factors_[1]);
    if (factor.parameters == parameters) return factor;
    factor.parameters.reset();
    factor.lower = factor.space.take(like_, observed(), observed());
    Covariance(backend(), parameters)
        .evaluate(sites_.observed.from_row(0), factor.lower, Part::lower, true);
    ++factorisations_;
    Index failed = backend().solver().cholesky(view(factor.lower), Uplo::lower);
    // A smaller pivot is rounding error.
    const double least = std::sqrt(static_cast<double>(observed())) *
                         std::numeric_limits<T>::epsilon() *
                         (parameters.variance() + parameters.error);
    const std::vector<double> pivots = dense::values_of(dense::diagonal_view(factor.lower));
    factor.log_determinant = 0;
    for (Index i = 0; i < observed() && failed == 0; ++i) {
      if (!(pivots[i] * pivots[i] > least)) failed = i + 1;
      factor.log_determinant += 2 * std::log(pivots[i]);
    }
    if (failed != 0) explain_failure(parameters, failed);
    factor.parameters = parameters;
    return factor;
  }

  [[noreturn]] void explain_failure(const Parameters& parameters, Index failed) {
    const std::vector<double> twins = dense::values_of(sites_.observed.coincident());
    for (Index i = 0; i < observed(); ++i) {
      if (twins[i] == static_cast<double>(i)) continue;
      fail(Fault::numeric, "Observed sites ", static_cast<Index>(twins[i]) + 1, " and ", i + 1,
           " coincide, so `covariance` needs ", parameters.error > 0 ? "a larger" : "an",
           " `error`. A nugget is shared by all that lies in one place.");
    }
    fail_indefinite("observed", failed);
  }

  [[noreturn]] void fail_indefinite(const char* sites, Index failed) const {
    fail(Fault::numeric, "The covariance is not positive definite in ", type_name(like_.type),
         " precision: ", sites, " site ", failed,
         " has no variance beyond that of the sites before it. Add a `nugget`, or take a shorter "
         "`range` or a rougher model.");
  }

  Trend fit(const Factor& factor, const Data& data) {
    const Array x = basis_.filled(like_, data.x);
    const Array y = residuals_.filled(like_, data.y);
    if (!data.coefficients.empty()) {
      const Array known = coefficients_.filled(like_, data.coefficients);
      add_product(-1, x, known, 1, y);
      return {{}, {}, known, whitened(factor, y)};
    }
    Trend trend{whitened(factor, x), root_.take(like_, x.cols, x.cols),
                coefficients_.take(like_, x.cols, y.cols), whitened(factor, y)};
    add_product(1, trend.basis, trend.basis, 0, trend.root, Trans::yes);
    if (backend().solver().cholesky(view(trend.root), Uplo::lower) != 0) {
      fail(Fault::numeric, "The columns of `x` are too nearly dependent under this covariance.");
    }
    divide(trend.basis, trend.root);
    add_product(1, trend.basis, trend.residuals, 0, trend.coefficients, Trans::yes);
    add_product(-1, trend.basis, trend.coefficients, 1, trend.residuals);
    return trend;
  }

  // Fills `v` with rows of V.
  void whiten_cross(const Covariance& covariance, const Factor& factor, Index first,
                    const Array& v) const {
    covariance.evaluate(sites_.cross.from_row(first), v, Part::whole, false);
    divide(v, factor.lower);
  }

  // The means, and H - V U if the trend is estimated.
  std::pair<Array, Array> predict(const Trend& trend, const Array& v, Data::In new_x) {
    const Array h = new_x_.filled(like_, new_x);
    const Array means = means_.take(like_, v.rows, trend.residuals.cols);
    if (trend.estimated()) divide(h, trend.root);
    add_product(1, h, trend.coefficients, 0, means);
    add_product(1, v, trend.residuals, 1, means);
    if (trend.estimated()) add_product(-1, v, trend.basis, 1, h);
    return {means, h};
  }

  kernels::NoiseSources sources(const Parameters& parameters) const {
    return {twins_.data<int>(), parameters.error == 0 ? on_observed_.data<int>() : nullptr};
  }

  void prepare_draws() {
    on_observed_ = sites_.cross.coincident();
    const Array twins = sites_.predicted->coincident();
    const Array moved = dense::applied(twins, kernels::Cheap::unequal, dense::counting(0));
    has_coincident_ = dense::total_of(Total::sum, moved) > 0 ||
                      dense::total_of(Total::greatest, on_observed_) >= 0;
    cross_ = Array::allocate(backend(), like_.type, 2, twins.rows, observed());
    twins_ = twins;
  }

  // Finds V, and the factor of K_new - V V'.
  void condition(const Parameters& parameters, const Factor& factor,
                 const Solver::Task& meanwhile) {
    if (conditional_.parameters == parameters) return meanwhile();
    conditional_.parameters.reset();
    const Index count = sites_.cross.rows();
    const Array rest = conditional_.lower = conditional_.space.take(like_, count, count);
    if (!twins_.storage) prepare_draws();
    const Covariance covariance(backend(), parameters);
    whiten_cross(covariance, factor, 0, cross_);
    covariance.evaluate(sites_.predicted->from_row(0), rest, Part::lower, false);
    products_->syrk(Uplo::lower, Trans::no, -1, view(cross_), 1, view(rest));
    if (has_coincident_) {
      backend().for_each(count, count, kernels::IsolateSites{sources(parameters), cells_of(rest)});
    }
    const Index failed = backend().solver().cholesky(view(rest), Uplo::lower, meanwhile);
    if (failed != 0) fail_indefinite("prediction", failed);
    conditional_.parameters = parameters;
  }

  Sites sites_;
  Array like_;
  blas::Products<T> products_;
  std::array<Factor, 2> factors_;
  Index factorisations_ = 0;

  Factor conditional_;
  Array cross_;  // V, under the conditional factor's parameters
  Array twins_;
  Array on_observed_;
  bool has_coincident_ = false;

  Space basis_, root_, coefficients_, residuals_, block_, new_x_, means_, noise_;
};

}  // namespace

std::unique_ptr<Process> Process::make(Sites sites) {
  if (sites.observed.hold().type == kDouble) {
    return std::make_unique<ProcessIn<double>>(std::move(sites));
  }
  return std::make_unique<ProcessIn<float>>(std::move(sites));
}

}  // namespace gpublas::gp
