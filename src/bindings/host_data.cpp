#include "bindings/host_data.h"

#include <algorithm>

#include "bindings/handle.h"
#include "core/pages.h"
#include "dense/copy.h"

namespace gpublas::bindings {
namespace {

bool is_plain(SEXP x) {
  const bool numbers = TYPEOF(x) == REALSXP || TYPEOF(x) == INTSXP || TYPEOF(x) == LGLSXP;
  return numbers && Rf_isObject(x) == FALSE;
}

}  // namespace

SEXP plain_data(SEXP x, const char* name) {
  if (is_plain(x)) return x;
  return call_r("as_plain_data", Rcpp::List::create(x), name);  // in a list, a call is not run
}

bool is_bare_number(SEXP x) { return is_plain(x) && XLENGTH(x) == 1; }

DataType type_of(SEXP x, DataType precision) {
  return TYPEOF(x) == REALSXP  ? precision
         : TYPEOF(x) == INTSXP ? DataType::integer
                               : DataType::logical;
}

Array upload(SEXP x, Backend& backend, DataType type) {
  SEXP dim = Rf_getAttrib(x, R_DimSymbol);
  const int rank = std::max(Rf_length(dim), 1);
  const Index rows = rank == 1 ? XLENGTH(x) : INTEGER(dim)[0];
  Index cols = 1;
  for (int k = 1; k < rank; ++k) cols = checked_product(cols, INTEGER(dim)[k]);
  Array array = Array::allocate(backend, type, rank, rows, cols);
  dense::upload(data_of(x), TYPEOF(x) == REALSXP ? DataType::float64 : DataType::integer, array);
  return array;
}

SEXP vector_labels(SEXP names, int columns) {
  SEXP labels = Rf_allocVector(VECSXP, names == R_NilValue ? 0 : 1 + columns);
  if (names != R_NilValue) SET_VECTOR_ELT(labels, 0, names);
  return labels;
}

SEXP upload_object(SEXP data, Backend& backend, DataType type, int rank) {
  SEXP dim = Rf_getAttrib(data, R_DimSymbol);
  Array array = upload(data, backend, type);
  if (rank != 1 && array.rank > 1) {
    const Rcpp::Shield<SEXP> shape(Rf_allocVector(REALSXP, array.rank));
    std::copy_n(INTEGER(dim), array.rank, REAL(shape));
    SEXP dimnames = Rf_getAttrib(data, R_DimNamesSymbol);
    return make_handle(
        array, shape,
        Rcpp::Shield<SEXP>(dimnames == R_NilValue ? vector_labels(dimnames, 0) : dimnames));
  }
  array = {
      array.storage, type, std::max(rank, 1), array.size(), 1, 0, std::max<Index>(array.size(), 1)};
  return make_handle(
      array, Rcpp::Shield<SEXP>(vector_labels(Rf_getAttrib(data, R_NamesSymbol), array.rank - 1)));
}

Rcpp::NumericVector fresh_doubles(Index length) {
  Rcpp::NumericVector result(allocate_vector(REALSXP, length));
  prefer_huge_pages(result.begin(), length * kBytes<double>);
  return result;
}

SEXP download(const Array& x) {
  const bool real = is_real(x.type);
  const DataType type = real ? DataType::float64 : x.type;
  const SEXPTYPE kind = real ? REALSXP : type == DataType::logical ? LGLSXP : INTSXP;
  const Rcpp::Shield<SEXP> result(allocate_vector(kind, x.size()));
  void* host = real ? static_cast<void*>(REAL(result)) : INTEGER(result);
  prefer_huge_pages(host, x.size() * element_bytes(type));
  dense::download(x, host, type);
  return result;
}

Rcpp::RObject download_matrix(const Matrix<double>& x) {
  Rcpp::NumericVector result = fresh_doubles(x.rows() * x.cols());
  x.backend().download(x.view().data, result.begin(), result.size() * kBytes<double>);
  result.attr("dim") = Rcpp::Dimension(x.rows(), x.cols());
  return static_cast<SEXP>(result);
}

HostMatrix read_host_matrix(SEXP x) {
  if (x == R_NilValue) return {};
  const Rcpp::NumericMatrix source(x);
  HostMatrix result(source.nrow(), source.ncol());
  std::ranges::copy(source, result.values.begin());
  return result;
}

Rcpp::NumericMatrix write_host_matrix(const HostMatrix& x) {
  return {static_cast<int>(x.rows), static_cast<int>(x.cols), x.values.begin()};
}

}  // namespace gpublas::bindings
