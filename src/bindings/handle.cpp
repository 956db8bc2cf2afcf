#include "bindings/handle.h"

#include <algorithm>
#include <array>

#include "bindings/arguments.h"
#include "bindings/storage.h"
#include "core/error.h"

namespace gpublas::bindings {
namespace {

struct Symbols {
  Rcpp::Environment home = Rcpp::Environment::namespace_env("gpublas");
  SEXP storage = Rf_install("storage");
  SEXP pointer = Rf_install("pointer");
  SEXP shape = Rf_install("shape");
  SEXP layout = Rf_install("layout");
  SEXP labels = Rf_install("labels");
  std::array<SEXP, 3> classes{class_name("d_vector"), class_name("d_matrix"),
                              class_name("d_array")};

  SEXP empty = kept(Rf_allocVector(VECSXP, 0));

  static SEXP class_name(const char* name) {
    Rcpp::CharacterVector value(name);
    value.attr("package") = "gpublas";
    return kept(value);
  }

  static SEXP kept(SEXP value) {
    R_PreserveObject(value);
    MARK_NOT_MUTABLE(value);
    return value;
  }
};

const Symbols& symbols() {
  static const auto* const instance = new Symbols;  // never destroyed: R may have ended by then
  return *instance;
}

SEXP numbers(std::initializer_list<Index> values) {
  SEXP result = Rf_allocVector(REALSXP, length(values));
  std::ranges::transform(values, REAL(result),
                         [](Index value) { return static_cast<double>(value); });
  return result;
}

bool are_sizes(SEXP x) {
  if (TYPEOF(x) != REALSXP) return false;
  const double* sizes = REAL(x);
  return std::all_of(sizes, sizes + XLENGTH(x), [](double size) {
    return size >= 0 && size <= static_cast<double>(R_XLEN_T_MAX) &&
           size == static_cast<double>(static_cast<Index>(size));
  });
}

// new() would take 26 microseconds, several times a small product.
SEXP assemble(SEXP storage, const Array& array, SEXP shape, SEXP labels, bool view) {
  const Rcpp::Shield<SEXP> handle(Rf_allocS4Object());
  Rf_setAttrib(handle, symbols().storage, storage);
  Rf_setAttrib(handle, symbols().shape, shape);
  Rf_setAttrib(handle, symbols().layout,
               Rcpp::Shield<SEXP>(numbers({array.offset, array.ld, view ? 1 : 0})));
  Rf_setAttrib(handle, symbols().labels, labels);
  Rf_classgets(handle, symbols().classes[std::min(array.rank, 3) - 1]);
  return handle;
}

}  // namespace

bool is_handle(SEXP x) {
  if (TYPEOF(x) != S4SXP) return false;
  SEXP given = Rf_getAttrib(x, R_ClassSymbol);
  const auto& known = symbols().classes;
  return TYPEOF(given) == STRSXP && XLENGTH(given) == 1 &&
         std::ranges::any_of(
             known, [&](SEXP name) { return STRING_ELT(name, 0) == STRING_ELT(given, 0); });
}

SEXP pointer_of(SEXP handle, const char* name) {
  SEXP storage = Rf_getAttrib(handle, symbols().storage);
  if (TYPEOF(storage) != ENVSXP) fail_damaged(name);
  // Rf_eval() would take an interrupt, and jump over the operands that are already held.
#if R_VERSION >= R_Version(4, 5, 0)
  SEXP pointer = R_getVarEx(symbols().pointer, storage, FALSE, R_NilValue);
#else
  SEXP pointer = Rf_findVarInFrame(storage, symbols().pointer);
#endif
  if (TYPEOF(pointer) != EXTPTRSXP) fail_damaged(name);
  return pointer;
}

bool read_shape(SEXP shape, Array& array) {
  if (!are_sizes(shape) || XLENGTH(shape) == 0) return false;
  array.rank = Rf_length(shape);
  array.rows = static_cast<Index>(REAL(shape)[0]);
  array.cols = 1;
  for (int k = 1; k < array.rank; ++k) {
    array.cols = checked_product(array.cols, static_cast<Index>(REAL(shape)[k]));
  }
  return true;
}

Array read_handle(SEXP handle, const char* name) {
  const Stored stored = read_pointer(pointer_of(handle, name), name);
  Array array{stored.storage, stored.type};
  SEXP layout = Rf_getAttrib(handle, symbols().layout);
  if (!read_shape(shape_of(handle), array) || !are_sizes(layout) || XLENGTH(layout) != 3 ||
      TYPEOF(labels_of(handle)) != VECSXP) {
    fail_damaged(name);
  }
  array.offset = static_cast<Index>(REAL(layout)[0]);
  array.ld = static_cast<Index>(REAL(layout)[1]);
  const Index spare = stored.elements() - array.offset - array.rows;
  const bool empty = array.rows == 0 || array.cols == 0;
  if (empty) array.offset = 0;
  if (array.ld < std::max<Index>(array.rows, 1) ||
      (!empty && (spare < 0 || spare / array.ld < array.cols - 1))) {
    fail_damaged(name);
  }
  return array;
}

Array device_object(SEXP x, const char* name) {
  if (!is_handle(x)) fail_expecting(name, "a device object", x);
  return read_handle(x, name);
}

Array with_shape(Array array, SEXP shape) {
  if (!read_shape(shape, array)) fail_expecting("shape", "a vector of sizes", shape);
  return array;
}

SEXP shape_of(SEXP handle) { return Rf_getAttrib(handle, symbols().shape); }
SEXP labels_of(SEXP handle) { return Rf_getAttrib(handle, symbols().labels); }

void set_labels(SEXP handle, SEXP labels) { Rf_setAttrib(handle, symbols().labels, labels); }
SEXP no_labels() { return symbols().empty; }

bool is_view(SEXP handle) {
  SEXP layout = Rf_getAttrib(handle, symbols().layout);
  return TYPEOF(layout) == REALSXP && XLENGTH(layout) == 3 && REAL(layout)[2] != 0;
}

SEXP make_handle(const Array& array) { return make_handle(array, no_labels()); }

SEXP make_handle(const Array& array, SEXP labels) {
  const Rcpp::Shield<SEXP> shape(array.rank == 1 ? numbers({array.rows})
                                                 : numbers({array.rows, array.cols}));
  return make_handle(array, shape, labels);
}

SEXP make_handle(const Array& array, SEXP shape, SEXP labels) {
  const Rcpp::Shield<SEXP> storage(R_NewEnv(symbols().home, FALSE, 1));
  const Rcpp::Shield<SEXP> pointer(make_pointer({array.storage, array.type}));
  Rf_defineVar(symbols().pointer, pointer, storage);
  return assemble(storage, array, shape, labels, false);
}

SEXP make_reshaped(SEXP fresh, const Array& array, SEXP shape, SEXP labels) {
  return assemble(Rf_getAttrib(fresh, symbols().storage), array, shape, labels, false);
}

SEXP make_view(SEXP parent, const Array& window, SEXP shape, SEXP labels) {
  return assemble(Rf_getAttrib(parent, symbols().storage), window, shape, labels, true);
}

}  // namespace gpublas::bindings
