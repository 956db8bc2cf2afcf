// Making, reading and describing device objects.
#include <algorithm>
#include <climits>

#include "backend/select.h"
#include "bindings/arguments.h"
#include "bindings/handle.h"
#include "bindings/host_data.h"
#include "bindings/storage.h"
#include "core/error.h"
#include "dense/copy.h"

namespace gpublas::bindings {
namespace {

Backend& backend_beside(SEXP x) {
  return x == R_NilValue ? current_backend() : device_object(x).backend();
}

// `rank` is as in upload_object().
void check_rank(int rank, int found) {
  if (rank == 2 && found > 2) {
    fail(Fault::argument, "`x` must be a matrix or a vector, not an array of ", found,
         " dimensions.");
  }
}

// The new object goes where the device object `beside` is, unless that is NULL.
SEXP set_array(SEXP x, SEXP type_argument, SEXP rank_argument, SEXP beside) {
  const auto type = read_argument<DataType>(type_argument, "type");
  const int rank = Rf_asInteger(rank_argument);
  const Rcpp::Shield<SEXP> data(
      is_real(type) && !is_handle(x)
          ? plain_data(x, "x")
          : static_cast<SEXP>(call_r("as_storable", Rcpp::List::create(x), type_argument)));
  check_rank(rank, Rf_length(Rf_getAttrib(data, R_DimSymbol)));
  return upload_object(data, backend_beside(beside), type, rank);
}
GPUBLAS_ENTRY(set_array);

// Setting the attributes here saves R a copy of the result.
SEXP get_array(SEXP x, SEXP rank_argument) {
  const Array array = device_object(x);
  const int rank = Rf_asInteger(rank_argument) == 0 ? array.rank : Rf_asInteger(rank_argument);
  check_rank(rank, array.rank);
  const bool widened = array.rank == 1 && rank == 2;
  const bool labelled = Rf_xlength(labels_of(x)) > 0 && (rank > 1 || array.rank == 1);
  const Rcpp::Shield<SEXP> dim(Rf_allocVector(INTSXP, rank > 1 ? rank : 0));
  for (int k = 0; k < Rf_length(dim); ++k) {
    const double extent = k < array.rank ? REAL(shape_of(x))[k] : 1;
    if (extent > INT_MAX) {
      fail(Fault::unsupported, "R allows no dimension beyond 2^31 - 1. Use `d_getVector()`.");
    }
    INTEGER(dim)[k] = static_cast<int>(extent);
  }
  const Rcpp::Shield<SEXP> result(download(array));
  if (rank > 1) Rf_setAttrib(result, R_DimSymbol, dim);
  if (!labelled) return result;
  // R refuses names that do not fit, as a damaged object's may not.
  return Rcpp::unwindProtect([&] {
    SEXP names = VECTOR_ELT(labels_of(x), 0);
    Rf_setAttrib(result, rank == 1 ? R_NamesSymbol : R_DimNamesSymbol,
                 rank == 1 ? names
                 : widened ? vector_labels(names, 1)
                           : labels_of(x));
    return static_cast<SEXP>(result);
  });
}
GPUBLAS_ENTRY(get_array);

// Its values are undefined unless it is `cleared`.
SEXP allocate(SEXP shape, SEXP type, SEXP beside, SEXP cleared) {
  const Array size = with_shape({}, shape);
  const Array array = Array::allocate(backend_beside(beside), read_argument<DataType>(type, "type"),
                                      size.rank, size.rows, size.cols);
  if (Rcpp::as<bool>(cleared)) dense::clear(array);
  return make_handle(array);
}
GPUBLAS_ENTRY(allocate);

SEXP clone(SEXP x, SEXP type_argument) {
  const Array array = device_object(x);
  const DataType type =
      type_argument == R_NilValue ? array.type : read_argument<DataType>(type_argument, "type");
  if (!is_real(type) && type != array.type && array.type != DataType::logical) {
    fail(Fault::argument, "`type` ", type_name(type), " may not hold the ", type_name(array.type),
         " values of `x`. `d_setArray(x, type)` checks them and converts.");
  }
  return make_handle(dense::clone(array, type), shape_of(x), labels_of(x));
}
GPUBLAS_ENTRY(clone);

SEXP free_array(SEXP x) {
  if (!is_handle(x)) fail_expecting("x", "a device object", x);
  if (is_view(x)) {
    fail(Fault::argument,
         "`x` is a view, which owns no memory. Free the object that it was taken from.");
  }
  free_pointer(pointer_of(x, "x"));
  return R_NilValue;
}
GPUBLAS_ENTRY(free_array);

SEXP get_strided(SEXP x, SEXP incx) {
  const blas::AnyVector vector =
      blas::Input(device_object(x), "x").vector(read_argument<blas::Increment>(incx, "incx"));
  Array row = vector.array;
  if (vector.stride < 0) row.offset -= (vector.size - 1) * vector.stride;
  row.rows = 1;
  row.cols = vector.size;
  row.ld = vector.stride;
  return download(row);
}
GPUBLAS_ENTRY(get_strided);

// `corner` is the first row and column, from 0. The caller has checked the block.
SEXP view(SEXP x, SEXP corner, SEXP shape, SEXP labels) {
  Array window = with_shape(device_object(x), shape);
  window.offset +=
      static_cast<Index>(REAL(corner)[0]) + static_cast<Index>(REAL(corner)[1]) * window.ld;
  return make_view(x, window, shape, labels);
}
GPUBLAS_ENTRY(view);

// `fresh` is a new object without gaps, which is not used again.
SEXP reshape(SEXP fresh, SEXP shape, SEXP labels) {
  const Array old = device_object(fresh);
  Array array = with_shape(old, shape);
  if (array.size() != old.size()) {
    fail(Fault::argument, "The dimensions hold ", array.size(), " values, and the object ",
         old.size(), ".");
  }
  array.ld = std::max<Index>(array.rows, 1);
  return make_reshaped(fresh, array, shape, labels);
}
GPUBLAS_ENTRY(reshape);

SEXP element_type(SEXP x) { return Rf_mkString(type_name(device_object(x).type)); }
GPUBLAS_ENTRY(element_type);

SEXP describe_array(SEXP x) {
  if (is_handle(x) && is_freed(pointer_of(x, "x"))) return R_NilValue;
  const Array array = device_object(x);
  return Rcpp::List::create(
      Rcpp::Named("type") = type_name(array.type), Rcpp::Named("place") = array.backend().place(),
      Rcpp::Named("bytes") = static_cast<double>(array.size() * element_bytes(array.type)),
      Rcpp::Named("view") = is_view(x));
}
GPUBLAS_ENTRY(describe_array);

}  // namespace
}  // namespace gpublas::bindings
