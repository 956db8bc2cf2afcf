// Condition numbers in the 1-norm. cuSOLVER has no estimator.
#pragma once

#include "core/array.h"

namespace gpublas::dense {

// A lower bound, seldom far off, for the norm of the inverse of L U.
double inverse_norm(Backend& backend, MatrixView<const double> lu);

// `subject` begins the error.
void check_condition(double reciprocal, double tolerance,
                     const std::string& subject = "The system");

}  // namespace gpublas::dense
