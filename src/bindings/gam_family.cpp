#include "bindings/gam_family.h"

#include "bindings/gam_model.h"
#include "bindings/host_data.h"
#include "core/error.h"
#include "dense/copy.h"
#include "gam/compiled_family.h"
#include "kernels/catalogue.h"

namespace gpublas::bindings {
namespace {

// A function of rows takes the block's first row, from 1, and its size or its linear predictor.
class CallbackFamily final : public gam::Family {
 public:
  CallbackFamily(Backend& backend, const Rcpp::List& functions)
      : backend_(backend), functions_(functions) {}

  Doubles parameters() const override {
    return Rcpp::as<Doubles>(Rcpp::Function(functions_["parameters"])());
  }

  void set_parameters(const Doubles& theta) override {
    const Rcpp::Function function = functions_["set_parameters"];
    function(theta);
  }

  void start(const gam::Observations& rows, double* eta) override {
    store(call("start", rows, static_cast<double>(rows.count)), {eta, rows.count, 1});
  }

  double linearise(const gam::Observations& rows, const double* eta, double* weights,
                   VectorView<double> residuals) override {
    const Rcpp::List result(call("linearise", rows, fetch(eta, rows.count)));
    store(result["weights"], {weights, rows.count, 1});
    store(result["residuals"], residuals);
    return result["deviance"];
  }

  bool is_canonical() const override { return false; }

  void curvature(const gam::Observations& rows, const double* eta, gam::Slopes slopes,
                 MatrixView<double> out) override {
    const Rcpp::List result(call(
        "curvature", rows, fetch(eta, rows.count), slopes.of == gam::Slopes::Of::expected,
        static_cast<double>(slopes.of == gam::Slopes::Of::parameter ? slopes.parameter + 1 : 0)));
    store(result[0], out.row(0));
    store(result[1], out.row(1));
  }

  void add_loss(const gam::Observations& rows, const double* eta, double scale,
                gam::Loss& loss) override {
    const Rcpp::List result(call("loss", rows, fetch(eta, rows.count), scale));
    gam::Derivatives part;
    part.gradient = Rcpp::as<Doubles>(result["gradient"]);
    part.hessian = read_host_matrix(result["hessian"]);
    loss.value += Rcpp::as<double>(result["value"]);
    loss.derivatives.add(1, part);
  }

  gam::Likelihood describe(const gam::Observations& rows, const double* eta, double /*scale*/,
                           double* means, double* residuals) override {
    const Rcpp::List result(call("describe", rows, fetch(eta, rows.count)));
    store(result["means"], {means, rows.count, 1});
    store(result["residuals"], {residuals, rows.count, 1});
    return {};
  }

 private:
  template <typename... Arguments>
  Rcpp::RObject call(const char* name, const gam::Observations& rows,
                     const Arguments&... arguments) const {
    const Rcpp::Function function = functions_[name];
    return function(static_cast<double>(rows.first + 1), arguments...);
  }

  Rcpp::RObject fetch(const double* values, Index count) const {
    Rcpp::NumericVector host = fresh_doubles(count);
    backend_.download(values, host.begin(), count * kBytes<double>);
    return static_cast<SEXP>(host);
  }

  void store(SEXP values, VectorView<double> target) const {
    const Rcpp::NumericVector host(values);
    if (host.size() != target.size) {
      fail(Fault::argument, "A function of `family` returned ", host.size(), " values for ",
           target.size, " rows.");
    }
    const Buffer<double> staged(backend_, host.begin(), target.size);
    dense::copy(backend_, as_row(staged.view()), as_row(target));
  }

  Backend& backend_;
  Rcpp::List functions_;
};

}  // namespace

std::unique_ptr<gam::Family> read_family(const Rcpp::List& family, Backend& backend) {
  if (!family.containsElementNamed("distribution")) {
    return std::make_unique<CallbackFamily>(backend, family);
  }
  return std::make_unique<gam::CompiledFamily>(
      backend,
      gam::FamilySpec{read_choice<kernels::Distribution>(family["distribution"]),
                      {read_choice<kernels::Link::Kind>(family["link"]), family["exponent"]},
                      family["smallest_start"],
                      Rcpp::as<Doubles>(family["theta"]),
                      Rcpp::as<Doubles>(family["lower"]),
                      Rcpp::as<Doubles>(family["upper"]),
                      family["estimated"],
                      family["quasi"]});
}

}  // namespace gpublas::bindings
