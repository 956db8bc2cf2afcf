// Distances, covariances and Gaussian processes. R has checked the values of all arguments.
#include "bindings/holder.h"
#include "bindings/object.h"
#include "bindings/placement.h"
#include "dense/copy.h"
#include "gp/process.h"

namespace gpublas::bindings {
namespace {

using Rcpp::as;
using Rcpp::List;
using Rcpp::Named;

struct HeldProcess {
  static constexpr const char* kTag = "gpublas_gp";
  static constexpr const char* kNoun = "process";
  std::unique_ptr<gp::Process> process;
};
using ProcessPointer = Holder<HeldProcess>;

void require(bool sound) {
  if (!sound) fail(Fault::argument, "`gp` is damaged: its stored data do not match each other.");
}

// NULL is empty.
MatrixView<double> host_matrix(SEXP x) {
  if (x == R_NilValue) return {};
  require(TYPEOF(x) == REALSXP);
  return {REAL(x), Rf_nrows(x), Rf_ncols(x), Rf_nrows(x)};
}

gp::Parameters read_parameters(const List& given) {
  const auto numbers = [&](const char* name) { return as<std::vector<double>>(given[name]); };
  const std::array columns{numbers("model"), numbers("psill"), numbers("range"), numbers("shape")};
  gp::Parameters parameters{{}, as<double>(given["nugget"]), as<double>(given["error"])};
  for (std::size_t k = 0; k < columns[0].size(); ++k) {
    parameters.components.push_back({static_cast<kernels::Model>(columns[0][k] - 1),
                                     columns[1].at(k),
                                     columns[2].at(k),
                                     columns[3].at(k),
                                     {}});
  }
  return parameters;
}

gp::Data read_data(const gp::Process& process, const List& given) {
  const gp::Data data{host_matrix(given["y"]), host_matrix(given["x"]), host_matrix(given["newx"]),
                      host_matrix(given["coefficients"])};
  const gp::DistanceBlock& cross = process.sites().cross;
  require(data.y.rows == cross.cols() && (data.new_x.empty() || data.new_x.rows == cross.rows()));
  return data;
}

gp::DistanceBlock between(const Array& from, const Array& to, SEXP on_sphere, DataType type) {
  check_same_place(from.backend(), "x", to.backend(), "y");
  require(from.cols == to.cols && (!as<bool>(on_sphere) || from.cols == 2));
  return {dense::with_type(from, kDouble), dense::with_type(to, kDouble), as<bool>(on_sphere),
          type};
}

SEXP gp_distances(SEXP x, SEXP y, SEXP on_sphere) {
  const Array from = device_object(x);
  const Array to = device_object(y);
  return make_handle(between(from, to, on_sphere, real_type(wider(from.type, to.type))).hold());
}
GPUBLAS_ENTRY(gp_distances);

SEXP gp_covariances(SEXP distances, SEXP covariance, SEXP with_error) {
  const Object given(distances, "distances");
  const Array& x = given.array;
  const Array result = Array::allocate(x.backend(), real_type(x.type), x.rank, x.rows, x.cols);
  gp::Covariance(x.backend(), read_parameters(covariance))
      .evaluate(gp::DistanceBlock(x).from_row(0), result, Part::whole, as<bool>(with_error));
  return given.with_values(result);
}
GPUBLAS_ENTRY(gp_covariances);

gp::Sites read_sites(const List& parts, SEXP on_sphere, DataType type) {
  const auto part = [&](Index k) { return device_object(parts.at(k), "gp"); };
  if (parts.containsElementNamed("coords")) {
    return {between(part(0), part(0), on_sphere, type), between(part(1), part(0), on_sphere, type),
            between(part(1), part(1), on_sphere, type)};
  }
  const auto block = [&](Index k, Index rows, Index cols) {
    const Array x = part(k);
    require(x.type == type && x.rows == part(rows).rows && x.cols == part(cols).rows &&
            &x.backend() == &part(0).backend());
    return gp::DistanceBlock(x);
  };
  return {block(0, 0, 0), block(1, 1, 0),
          parts.size() > 2 ? std::optional(block(2, 1, 1)) : std::nullopt};
}

SEXP gp_pointer() { return ProcessPointer::empty(); }
GPUBLAS_ENTRY(gp_pointer);

// Empties the pointer if `parts` is NULL.
SEXP gp_prepare(SEXP pointer, SEXP parts, SEXP on_sphere, SEXP type) {
  if (parts == R_NilValue) return ProcessPointer::assign(pointer, nullptr);
  gp::Sites sites = read_sites(parts, on_sphere, real_type(read_argument<DataType>(type, "type")));
  require(sites.observed.rows() > 0);
  return ProcessPointer::assign(
      pointer, std::make_unique<HeldProcess>(HeldProcess{gp::Process::make(std::move(sites))}));
}
GPUBLAS_ENTRY(gp_prepare);

// NULL for an empty pointer.
SEXP gp_factorisations(SEXP pointer) {
  const HeldProcess* held = ProcessPointer::find(pointer);
  return held == nullptr ? R_NilValue
                         : Rf_ScalarReal(static_cast<double>(held->process->factorisations()));
}
GPUBLAS_ENTRY(gp_factorisations);

SEXP gp_loglik(SEXP pointer, SEXP covariance, SEXP data) {
  gp::Process& process = *ProcessPointer::get(pointer).process;
  return Rcpp::wrap(process.log_likelihood(read_parameters(covariance), read_data(process, data)));
}
GPUBLAS_ENTRY(gp_loglik);

SEXP gp_krige(SEXP pointer, SEXP covariance, SEXP given) {
  gp::Process& process = *ProcessPointer::get(pointer).process;
  const gp::Data data = read_data(process, given);
  const Index count = data.new_x.rows;
  const Rcpp::RObject means = allocate_vector(REALSXP, count * data.y.cols);
  const Rcpp::RObject variances = allocate_vector(REALSXP, count);
  process.krige(read_parameters(covariance), data, {REAL(means), count, data.y.cols, count},
                REAL(variances));
  return List::create(Named("mean") = means, Named("variance") = variances);
}
GPUBLAS_ENTRY(gp_krige);

// `normals` is a function that returns both parts of gp::Normals.
SEXP gp_simulate(SEXP pointer, SEXP covariance, SEXP data, SEXP normals) {
  gp::Process& process = *ProcessPointer::get(pointer).process;
  require(process.sites().predicted.has_value());
  List drawn;
  return make_handle(process.simulate(read_parameters(covariance), read_data(process, data), [&] {
    drawn = Rcpp::Function(normals)();
    return gp::Normals{host_matrix(drawn[0]), host_matrix(drawn[1])};
  }));
}
GPUBLAS_ENTRY(gp_simulate);

}  // namespace
}  // namespace gpublas::bindings
