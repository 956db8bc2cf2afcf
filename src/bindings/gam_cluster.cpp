#include "bindings/gam_cluster.h"

#include "bindings/gam_rows.h"
#include "bindings/holder.h"
#include "bindings/host_data.h"
#include "blas/products.h"

namespace gpublas::bindings {
namespace {

// A request is one of these, the family's parameters, and the numbers that the call takes. A reply
// is a vector that can be added to those of other workers.
enum class Request { at_start, at, at_level, move_to, add_loss };

// The lower triangle of the products, by columns, and then the deviance.
SEXP write_sums(const gam::RowSums& sums) {
  const HostMatrix products = sums.products.to_host();
  const Index side = products.rows;
  Rcpp::NumericVector reply = fresh_doubles(side * (side + 1) / 2 + 1);
  double* next = reply.begin();
  for (Index j = 0; j < side; ++j) {
    next = std::copy_n(products.values.data() + j * (side + 1), side - j, next);
  }
  *next = sums.deviance;
  return reply;
}

gam::RowSums read_sums(Backend& backend, const Rcpp::NumericVector& reply) {
  const auto side = static_cast<Index>(std::sqrt(2.0 * static_cast<double>(reply.size() - 1)));
  HostMatrix products(side, side);
  const double* next = reply.begin();
  for (Index j = 0; j < side; next += side - j++) std::copy_n(next, side - j, &products(j, j));
  gam::RowSums sums{{backend, products}, *next};
  blas::Products<double>{backend}.mirror(sums.products.view(), Uplo::lower);
  return sums;
}

class RemoteRows final : public gam::RowSource {
 public:
  RemoteRows(SEXP ask, Backend& backend, const gam::Family& family)
      : ask_(ask), backend_(backend), family_(family) {}

  gam::RowSums at_start() override { return read_sums(backend_, ask(Request::at_start, {})); }
  gam::RowSums at(const Doubles& coefficients) override {
    return read_sums(backend_, ask(Request::at, coefficients));
  }
  gam::LevelSums at_level(std::optional<double> level) override {
    const Rcpp::NumericVector reply = ask(Request::at_level, level ? Doubles{*level} : Doubles{});
    return {reply[0], reply[1], reply[2]};
  }
  double move_to(const Doubles& coefficients) override {
    return ask(Request::move_to, coefficients)[0];
  }
  void add_loss(double scale, gam::Loss& loss) override {
    const Rcpp::NumericVector reply = ask(Request::add_loss, {scale});
    const double* next = reply.begin();
    loss.value += *next++;
    for (double& value : loss.derivatives.gradient) value += *next++;
    for (double& value : loss.derivatives.hessian.values) value += *next++;
  }

 private:
  Rcpp::NumericVector ask(Request request, const Doubles& numbers) const {
    return ask_(static_cast<int>(request), family_.parameters(), numbers);
  }

  Rcpp::Function ask_;
  Backend& backend_;
  const gam::Family& family_;
};

OpenRows& rows_at(SEXP pointer, SEXP theta) {
  OpenRows& open = Holder<OpenRows>::get(pointer);
  if (XLENGTH(theta) > 0) open.family->set_parameters(Rcpp::as<Doubles>(theta));
  return open;
}

SEXP answer_for_rows(SEXP pointer, SEXP request, SEXP theta, SEXP given) {
  gam::RowSource& rows = rows_at(pointer, theta).rows;
  const auto numbers = Rcpp::as<Doubles>(given);
  const auto kind = static_cast<Request>(Rf_asInteger(request));
  if (kind == Request::at_start) return write_sums(rows.at_start());
  if (kind == Request::at) return write_sums(rows.at(numbers));
  if (kind == Request::move_to) return Rf_ScalarReal(rows.move_to(numbers));
  if (kind == Request::at_level) {
    const auto [deviance, score, information] =
        rows.at_level(numbers.empty() ? std::nullopt : std::optional(numbers[0]));
    return Rcpp::wrap(Doubles{deviance, score, information});
  }
  gam::Loss loss{{}, 0, gam::Derivatives(XLENGTH(theta) + 1)};
  rows.add_loss(numbers.at(0), loss);
  Doubles reply{loss.value};
  for (const Doubles* part : {&loss.derivatives.gradient, &loss.derivatives.hessian.values}) {
    reply.insert(reply.end(), part->begin(), part->end());
  }
  return Rcpp::wrap(reply);
}
GPUBLAS_ENTRY(answer_for_rows);

SEXP open_rows(SEXP problem) {
  auto rows = std::make_unique<OpenRows>(problem, 1);
  return Holder<OpenRows>::assign(Holder<OpenRows>::empty(), std::move(rows));
}
GPUBLAS_ENTRY(open_rows);

SEXP describe_rows(SEXP pointer, SEXP theta, SEXP coefficients, SEXP scale) {
  return rows_at(pointer, theta).describe(Rcpp::as<Doubles>(coefficients), Rf_asReal(scale));
}
GPUBLAS_ENTRY(describe_rows);

SEXP close_rows(SEXP pointer) { return Holder<OpenRows>::assign(pointer, nullptr); }
GPUBLAS_ENTRY(close_rows);

}  // namespace

std::unique_ptr<gam::RowSource> remote_rows(SEXP ask, Backend& backend, const gam::Family& family) {
  return std::make_unique<RemoteRows>(ask, backend, family);
}

}  // namespace gpublas::bindings
