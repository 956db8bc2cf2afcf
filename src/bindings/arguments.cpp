#include "bindings/arguments.h"

#include <cctype>
#include <cmath>
#include <cstring>

#include "bindings/host_data.h"
#include "core/error.h"

namespace gpublas::bindings {
namespace {

bool is_whole(SEXP x) {
  if (!is_bare_number(x)) return false;
  const double value = Rf_asReal(x);
  return std::fabs(value) <= static_cast<double>(R_XLEN_T_MAX) && value == std::floor(value);
}

const char* text_of(SEXP x) {
  return TYPEOF(x) == STRSXP && XLENGTH(x) == 1 ? CHAR(STRING_ELT(x, 0)) : "";
}

// -1 if it is not there.
Index find_initial(const char* text, const char* letters) {
  const char* found = std::strchr(letters, std::toupper(static_cast<unsigned char>(*text)));
  return found == nullptr || *text == '\0' ? -1 : found - letters;
}

// The position of a one-letter flag, in either case, among `letters`.
Index read_flag(SEXP x, const char* name, const char* letters, const char* expected) {
  const Index position = find_initial(text_of(x), letters);
  if (position < 0 || text_of(x)[1] != '\0') fail_expecting(name, expected, x);
  return position;
}

}  // namespace

void fail_expecting(const char* name, const char* expected, SEXP found) {
  fail(Fault::argument, "`", name, "` must be ", expected, ", not ",
       Rcpp::as<std::string>(call_r("describe_boxed", Rcpp::List::create(found))), ".");
}

Index read_count(SEXP x, const char* name, Index least, Index most) {
  const Index value = is_whole(x) ? static_cast<Index>(Rf_asReal(x)) : least - 1;
  if (value >= least && value <= most) return value;
  fail_expecting(name, join("a whole number from ", least, " to ", most).c_str(), x);
}

Index read_word(SEXP x, const char* name, std::initializer_list<const char*> words) {
  const char* text = text_of(x);
  std::string expected;
  for (const auto* word = words.begin(); word != words.end(); ++word) {
    if (std::strcmp(text, *word) == 0) return word - words.begin();
  }
  for (const auto* word = words.begin(); word != words.end(); ++word) {
    expected += join(word == words.begin()     ? ""
                     : word + 1 == words.end() ? " or "
                                               : ", ",
                     '"', *word, '"');
  }
  fail_expecting(name, expected.c_str(), x);
}

Index read_initial(SEXP x, const char* name, const char* letters) {
  const Index position = find_initial(text_of(x), letters);
  if (position < 0)
    fail_expecting(name, join("a string that starts with one of ", letters).c_str(), x);
  return position;
}

template <>
bool read_argument(SEXP x, const char* name) {
  if (TYPEOF(x) != LGLSXP || XLENGTH(x) != 1 || LOGICAL_ELT(x, 0) == NA_LOGICAL) {
    fail_expecting(name, "TRUE or FALSE", x);
  }
  return LOGICAL_ELT(x, 0) == TRUE;
}

template <>
double read_argument(SEXP x, const char* name) {
  if (!is_bare_number(x)) fail_expecting(name, "a single number", x);
  return Rf_asReal(x);
}

template <>
Index read_argument(SEXP x, const char* name) {
  if (!is_whole(x) || Rf_asReal(x) < 0) fail_expecting(name, "a whole number of at least 0", x);
  return static_cast<Index>(Rf_asReal(x));
}

template <>
blas::Increment read_argument(SEXP x, const char* name) {
  if (!is_whole(x) || Rf_asReal(x) == 0) fail_expecting(name, "a whole number other than 0", x);
  return {static_cast<Index>(Rf_asReal(x))};
}

// "C", the conjugate transpose, is the transpose of real data.
template <>
Trans read_argument(SEXP x, const char* name) {
  return read_flag(x, name, "NTC", R"("N" or "T")") == 0 ? Trans::no : Trans::yes;
}

template <>
Uplo read_argument(SEXP x, const char* name) {
  return read_flag(x, name, "UL", R"("U" or "L")") == 0 ? Uplo::upper : Uplo::lower;
}

template <>
Side read_argument(SEXP x, const char* name) {
  return read_flag(x, name, "LR", R"("L" or "R")") == 0 ? Side::left : Side::right;
}

template <>
Diag read_argument(SEXP x, const char* name) {
  return read_flag(x, name, "NU", R"("N" or "U")") == 0 ? Diag::stored : Diag::unit;
}

// BLAS's c(flag, h11, h21, h12, h22), where the flag says which entries are implied.
template <>
Rotation read_argument(SEXP x, const char* name) {
  if ((TYPEOF(x) != REALSXP && TYPEOF(x) != INTSXP) || XLENGTH(x) != 5) {
    fail_expecting(name, "a numeric vector of length 5", x);
  }
  const Rcpp::NumericVector h(x);
  if (h[0] == -1) return {h[1], h[3], h[2], h[4]};
  if (h[0] == 0) return {1, h[3], h[2], 1};
  if (h[0] == 1) return {h[1], 1, -1, h[4]};
  if (h[0] == -2) return {1, 0, 0, 1};
  fail(Fault::argument, "`", name, "[1]` must be -2, -1, 0 or 1, not ", h[0], ".");
}

template <>
DataType read_argument(SEXP x, const char* name) {
  return static_cast<DataType>(1 + read_word(x, name, {"double", "float", "integer", "logical"}));
}

}  // namespace gpublas::bindings
