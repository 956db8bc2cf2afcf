// The S4 objects that R users hold. R/classes.R describes their slots.
#pragma once

#include "bindings/entry.h"
#include "core/array.h"

namespace gpublas::bindings {

bool is_handle(SEXP x);

// `name` is the argument, for errors.
SEXP pointer_of(SEXP handle, const char* name);
Array read_handle(SEXP handle, const char* name);

// A handle on new storage, of rank 1 or 2 and without names.
Rcpp::RObject make_handle(const Array& array);

// The same, with the given dimensions and list of names.
Rcpp::RObject make_handle(const Array& array, SEXP shape, SEXP labels);

// A handle on another window of the parent's storage.
Rcpp::RObject make_view(SEXP parent, const Array& window, SEXP shape, SEXP labels);

// Sets the array's rank, rows and columns. False if `shape` is not a vector of sizes.
bool read_shape(SEXP shape, Array& array);

}  // namespace gpublas::bindings
