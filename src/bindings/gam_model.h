// Reads the lists in which R describes a model. The results point into those lists.
#pragma once

#include <vector>

#include "bindings/arguments.h"
#include "gam/design.h"
#include "gam/penalty.h"

namespace gpublas::bindings {

using Doubles = std::vector<double>;

// NULL where the list has no such element.
SEXP field(const Rcpp::List& list, const char* name);

// The data of a double vector with `count` elements; null for NULL.
const double* doubles(SEXP x, Index count);

// The same for a logical vector.
const int* flags(SEXP x, Index count);

gam::ThinPlate read_thin_plate(const Rcpp::List& spline);
std::vector<const double*> read_points(SEXP covariates, Index count);
Backend& read_backend(SEXP on_cpu);
gam::DesignSpec read_design(const Rcpp::List& design);
std::vector<gam::PenaltyBlock> read_penalty_blocks(const Rcpp::List& blocks);

}  // namespace gpublas::bindings
