// Checks and converts scalar arguments and flags. `name` is the argument, for errors.
#pragma once

#include "bindings/entry.h"
#include "blas/operand.h"

namespace gpublas::bindings {

[[noreturn]] void fail_expecting(const char* name, const char* expected, SEXP found);

// Defined for bool, double, Index (not negative), Increment, Trans, Uplo, Side, Diag, Rotation and
// DataType.
template <typename T>
T read_argument(SEXP x, const char* name);

Index read_count(SEXP x, const char* name, Index least, Index most);

// The position of a string among the words; or of its first character, in either case, among the
// letters.
Index read_word(SEXP x, const char* name, std::initializer_list<const char*> words);
Index read_initial(SEXP x, const char* name, const char* letters);

// From a position, counted from 1, in R's list of the enum's names.
template <typename Enum>
Enum read_choice(SEXP position) {
  return static_cast<Enum>(Rcpp::as<int>(position) - 1);
}

}  // namespace gpublas::bindings
