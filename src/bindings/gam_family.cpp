#include "bindings/gam_family.h"

#include "bindings/host_data.h"
#include "core/error.h"
#include "kernels/catalogue.h"

namespace gpublas::bindings {
namespace {

// Each function takes the block's first row, from 1, and its size or its linear predictor.
class CallbackFamily final : public gam::Family {
 public:
  CallbackFamily(Backend& backend, const Rcpp::List& functions)
      : backend_(backend), functions_(functions) {}

  void start(const gam::Observations& rows, double* eta) override {
    store(call("start", rows, Rcpp::wrap(static_cast<double>(rows.count))), {eta, rows.count, 1});
  }

  double linearise(const gam::Observations& rows, const double* eta, double* weights,
                   VectorView<double> residuals) override {
    const Rcpp::List result(call("linearise", rows, fetch(eta, rows.count)));
    store(result["weights"], {weights, rows.count, 1});
    store(result["residuals"], residuals);
    return result["deviance"];
  }

  double describe(const gam::Observations& rows, const double* eta, double* means,
                  double* residuals) override {
    const Rcpp::List result(call("describe", rows, fetch(eta, rows.count)));
    store(result["means"], {means, rows.count, 1});
    store(result["residuals"], {residuals, rows.count, 1});
    return 0;
  }

 private:
  Rcpp::RObject call(const char* name, const gam::Observations& rows,
                     const Rcpp::RObject& argument) const {
    const Rcpp::Function function = functions_[name];
    return function(static_cast<double>(rows.first + 1), argument);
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
    backend_.for_each(1, target.size,
                      kernels::Copy<double, double>{as_row(staged.view()), as_row(target)});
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
      kernels::ExponentialFamily{
          static_cast<kernels::Distribution>(Rcpp::as<int>(family["distribution"]) - 1),
          static_cast<kernels::Link>(Rcpp::as<int>(family["link"]) - 1), family["smallest_start"]});
}

}  // namespace gpublas::bindings
