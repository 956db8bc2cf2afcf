#include "bindings/gam_model.h"

#include "backend/select.h"
#include "bindings/host_data.h"
#include "core/error.h"

namespace gpublas::bindings {
namespace {

Index size_field(const Rcpp::List& list, const char* name) {
  return static_cast<Index>(Rcpp::as<double>(list[name]));
}

// R counts from 1.
Index position_field(const Rcpp::List& list, const char* name) {
  return size_field(list, name) - 1;
}

template <typename Read>
auto read_each(SEXP list, Read read) {
  std::vector<decltype(read(list))> items;
  items.reserve(Rf_xlength(list));
  for (R_xlen_t k = 0; k < Rf_xlength(list); ++k) items.push_back(read(VECTOR_ELT(list, k)));
  return items;
}

const void* column_data(SEXP x, int type, Index count) {
  if (x == R_NilValue) return nullptr;
  if (TYPEOF(x) != type || XLENGTH(x) != count) {
    fail(Fault::argument, "A model variable must be ", count, " values of type ",
         Rf_type2char(type), ", not ", Rf_xlength(x), " of type ", Rf_type2char(TYPEOF(x)), ".");
  }
  return data_of(x);
}

gam::MarginSpec read_margin(const Rcpp::List& margin, Index rows) {
  using Form = gam::MarginSpec::Form;
  gam::MarginSpec spec;
  const std::string form = margin["form"];
  if (form == "radial") {
    spec.form = Form::radial;
    spec.codes = static_cast<const int*>(column_data(field(margin, "codes"), INTSXP, rows));
    spec.spline = read_thin_plate(margin["spline"]);
    spec.levels = spec.codes == nullptr ? rows : size_field(margin, "levels");
    spec.points = read_points(margin["points"], spec.levels);
    return spec;
  }
  spec.form = form == "index" ? Form::index : form == "local" ? Form::local : Form::dense;
  spec.table = read_host_matrix(field(margin, "table"));
  if (spec.form == Form::index) {
    spec.codes = static_cast<const int*>(column_data(margin["codes"], INTSXP, rows));
    spec.levels = size_field(margin, "columns");
    return spec;
  }
  if (spec.form == Form::local) spec.breaks = Rcpp::as<std::vector<double>>(margin["breaks"]);
  spec.columns = spec.form == Form::local ? 1 : size_field(margin, "columns");
  spec.values = doubles(margin["values"], rows * spec.columns);
  return spec;
}

gam::MapBlock read_map_block(const Rcpp::List& block) {
  return {position_field(block, "column"), position_field(block, "coefficient"),
          size_field(block, "size"), read_host_matrix(field(block, "matrix"))};
}

}  // namespace

SEXP field(const Rcpp::List& list, const char* name) {
  return list.containsElementNamed(name) ? static_cast<SEXP>(list[name]) : R_NilValue;
}

const double* doubles(SEXP x, Index count) {
  return static_cast<const double*>(column_data(x, REALSXP, count));
}

const int* flags(SEXP x, Index count) {
  return static_cast<const int*>(column_data(x, LGLSXP, count));
}

gam::ThinPlate read_thin_plate(const Rcpp::List& spline) {
  return {Rcpp::as<Doubles>(spline["shift"]), read_host_matrix(spline["knots"]),
          read_host_matrix(spline["exponents"]), spline["power"],
          read_host_matrix(field(spline, "coefficients"))};
}

std::vector<const double*> read_points(SEXP covariates, Index count) {
  return read_each(covariates, [count](SEXP x) { return doubles(x, count); });
}

Backend& read_backend(SEXP on_cpu) {
  return Rcpp::as<bool>(on_cpu) ? cpu_backend() : current_backend();
}

gam::DesignSpec read_design(const Rcpp::List& design) {
  const Index rows = size_field(design, "rows");
  const auto read_term = [rows](const Rcpp::List& term) {
    return gam::TermSpec{
        read_each(term["margins"], [rows](SEXP margin) { return read_margin(margin, rows); }),
        read_each(term["blocks"], read_map_block)};
  };
  return {rows, size_field(design, "coefficients"), read_each(design["terms"], read_term),
          read_host_matrix(field(design, "orthogonaliser")),
          field(design, "lead") == R_NilValue ? 0 : size_field(design, "lead")};
}

std::vector<gam::PenaltyBlock> read_penalty_blocks(const Rcpp::List& blocks) {
  return read_each(blocks, [](const Rcpp::List& block) {
    return gam::PenaltyBlock{position_field(block, "first"),
                             size_field(block, "size"),
                             read_host_matrix(field(block, "rotation")),
                             read_each(field(block, "diagonals"),
                                       [](SEXP x) { return Rcpp::as<std::vector<double>>(x); }),
                             read_each(field(block, "roots"), read_host_matrix),
                             block["indicators"]};
  });
}

}  // namespace gpublas::bindings
