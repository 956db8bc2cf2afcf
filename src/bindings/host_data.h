// R's own vectors and matrices, on their way to and from a back end.
#pragma once

#include "bindings/entry.h"
#include "core/array.h"

namespace gpublas::bindings {

// A double, integer or logical R vector with its dimensions. R converts whatever else it can.
SEXP plain_data(SEXP x, const char* name);

// Whether `x` is one double, integer or logical, without a class.
bool is_bare_number(SEXP x);
// The type in which a back end holds plain data, given that of its doubles.
DataType type_of(SEXP x, DataType precision);

// `x` is plain data.
Array upload(SEXP x, Backend& backend, DataType type);

// A new handle with the dimensions and names of plain data. `rank` is 1 for a vector, 2 for a
// matrix and 0 for as many dimensions as there are.
SEXP upload_object(SEXP data, Backend& backend, DataType type, int rank);
// The labels of a vector that becomes `columns` (0 or 1) wide.
SEXP vector_labels(SEXP names, int columns);

// A vector without attributes. Floats come back as doubles.
SEXP download(const Array& x);

Rcpp::RObject download_matrix(const Matrix<double>& x);
HostMatrix read_host_matrix(SEXP x);  // NULL gives an empty one
Rcpp::NumericMatrix write_host_matrix(const HostMatrix& x);

// A double vector for a back end to fill.
Rcpp::NumericVector fresh_doubles(Index length);

}  // namespace gpublas::bindings
