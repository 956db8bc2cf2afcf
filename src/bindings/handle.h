// The S4 objects that R users hold. R/classes.R describes their slots.
#pragma once

#include "bindings/entry.h"
#include "core/array.h"

namespace gpublas::bindings {

bool is_handle(SEXP x);

// `name` is the argument, for errors.
SEXP pointer_of(SEXP handle, const char* name);
Array read_handle(SEXP handle, const char* name);

// The same after checking that `x` is a handle.
Array device_object(SEXP x, const char* name = "x");

// The slots of a handle that read_handle() has accepted.
SEXP shape_of(SEXP handle);
SEXP labels_of(SEXP handle);
// For a new handle.
void set_labels(SEXP handle, SEXP labels);
SEXP no_labels();
bool is_view(SEXP handle);

// Handles on new storage. Without a shape, the rank must be 1 or 2.
SEXP make_handle(const Array& array);
SEXP make_handle(const Array& array, SEXP labels);
SEXP make_handle(const Array& array, SEXP shape, SEXP labels);

// A handle on another window of the parent's storage.
SEXP make_view(SEXP parent, const Array& window, SEXP shape, SEXP labels);

// A handle that takes over from one which nobody else holds, with another shape.
SEXP make_reshaped(SEXP fresh, const Array& array, SEXP shape, SEXP labels);

// Sets the array's rank, rows and columns. False if `shape` is not a vector of sizes.
bool read_shape(SEXP shape, Array& array);
// The same, with an error.
Array with_shape(Array array, SEXP shape);

}  // namespace gpublas::bindings
