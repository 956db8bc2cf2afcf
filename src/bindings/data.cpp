// Making, reading and describing device objects.
#include "backend/select.h"
#include "bindings/arguments.h"
#include "bindings/handle.h"
#include "bindings/host_data.h"
#include "bindings/storage.h"
#include "core/error.h"
#include "dense/copy.h"

namespace gpublas::bindings {
namespace {

Array device_object(SEXP x) {
  if (!is_handle(x)) fail_expecting("x", "a device object", x);
  return read_handle(x, "x");
}

Array with_shape(Array array, SEXP shape) {
  if (!read_shape(shape, array)) fail_expecting("shape", "a vector of sizes", shape);
  return array;
}

// `shape` describes all of x's elements.
SEXP set_array(SEXP x, SEXP type, SEXP shape, SEXP labels) {
  Array array =
      with_shape(upload(x, current_backend(), read_argument<DataType>(type, "type")), shape);
  array.ld = std::max<Index>(array.rows, 1);
  return make_handle(array, shape, labels);
}
GPUBLAS_ENTRY(set_array);

// Setting the attributes here saves R a copy of the result.
SEXP get_array(SEXP x, SEXP attributes) {
  Rcpp::RObject result = download(device_object(x));
  const Rcpp::List values(attributes);
  for (R_xlen_t k = 0; k < values.size(); ++k) {
    const std::string name(Rcpp::CharacterVector(values.names())[k]);
    Rcpp::unwindProtect([&] { return Rf_setAttrib(result, Rf_install(name.c_str()), values[k]); });
  }
  return result;
}
GPUBLAS_ENTRY(get_array);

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

SEXP describe_array(SEXP x) {
  if (is_handle(x) && is_freed(pointer_of(x, "x"))) return R_NilValue;
  const Array array = device_object(x);
  return Rcpp::List::create(
      Rcpp::Named("type") = type_name(array.type), Rcpp::Named("place") = array.backend().place(),
      Rcpp::Named("bytes") = static_cast<double>(array.size() * element_bytes(array.type)),
      Rcpp::Named("view") = array.size() * element_bytes(array.type) != array.storage->size());
}
GPUBLAS_ENTRY(describe_array);

}  // namespace
}  // namespace gpublas::bindings
