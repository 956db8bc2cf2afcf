#include "bindings/functions.h"

#include <algorithm>
#include <cctype>
#include <cstring>

#include "core/error.h"

namespace gpublas::bindings {
namespace {

using kernels::Cheap;
using kernels::Costly;

const std::initializer_list<Function> kFunctions{
    {"+", Cheap::add, Gives::same},
    {"-", Cheap::subtract, Gives::same},
    {"*", Cheap::multiply, Gives::same},
    {"/", Cheap::divide, Gives::real},
    {"==", Cheap::equal, Gives::logical},
    {"!=", Cheap::unequal, Gives::logical},
    {"<", Cheap::less, Gives::logical},
    {"<=", Cheap::at_most, Gives::logical},
    {">", Cheap::greater, Gives::logical},
    {">=", Cheap::at_least, Gives::logical},
    {"&", Cheap::both, Gives::logical},
    {"|", Cheap::either, Gives::logical},
    {"pmin", Cheap::smaller, Gives::same},
    {"pmax", Cheap::larger, Gives::same},
    {"pmin_present", Cheap::smaller_present, Gives::same},
    {"pmax_present", Cheap::larger_present, Gives::same},
    {"negate", Cheap::negate, Gives::same},
    {"abs", Cheap::absolute, Gives::same},
    {"sign", Cheap::sign, Gives::real},
    {"!", Cheap::opposite, Gives::logical},
    {"is.na", Cheap::is_na, Gives::logical},
    {"is.nan", Cheap::is_nan, Gives::logical},
    {"is.finite", Cheap::is_finite, Gives::logical},
    {"is.infinite", Cheap::is_infinite, Gives::logical},
    {"sqrt", Cheap::root, Gives::real},
    {"floor", Cheap::floor, Gives::real},
    {"ceiling", Cheap::ceiling, Gives::real},
    {"trunc", Cheap::truncate, Gives::real},
    {"^", Costly::power, Gives::real},
    {"%%", Costly::modulo, Gives::same},
    {"%/%", Costly::quotient, Gives::same},
    {"round", Costly::round, Gives::same},
    {"signif", Costly::significant, Gives::same},
    {"cospi", Costly::cos_pi, Gives::real},
    {"sinpi", Costly::sin_pi, Gives::real},
    {"tanpi", Costly::tan_pi, Gives::real},
    {"lgamma", Costly::log_gamma, Gives::real},
    {"exp", Costly::exp, Gives::real},
    {"expm1", Costly::expm1, Gives::real},
    {"log", Costly::log, Gives::real},
    {"log1p", Costly::log1p, Gives::real},
    {"log2", Costly::log2, Gives::real},
    {"log10", Costly::log10, Gives::real},
    {"cos", Costly::cos, Gives::real},
    {"sin", Costly::sin, Gives::real},
    {"tan", Costly::tan, Gives::real},
    {"acos", Costly::acos, Gives::real},
    {"asin", Costly::asin, Gives::real},
    {"atan", Costly::atan, Gives::real},
    {"cosh", Costly::cosh, Gives::real},
    {"sinh", Costly::sinh, Gives::real},
    {"tanh", Costly::tanh, Gives::real},
    {"acosh", Costly::acosh, Gives::real},
    {"asinh", Costly::asinh, Gives::real},
    {"atanh", Costly::atanh, Gives::real},
    {"gamma", Costly::gamma, Gives::real},
    {"digamma", Costly::digamma, Gives::real},
    {"trigamma", Costly::trigamma, Gives::real},
    {"logistic", Costly::logistic, Gives::real},
    {"log_logistic", Costly::log_logistic, Gives::real},
    {"logit", Costly::logit, Gives::real},
    {"bell", Costly::bell, Gives::real},
    {"log_bell", Costly::log_bell, Gives::real},
    {"normal", Costly::normal, Gives::real},
    {"log_normal", Costly::log_normal, Gives::real},
};

}  // namespace

DataType result_type(const Function& function, bool whole, DataType precision) {
  if (function.gives == Gives::logical) return DataType::logical;
  return whole && function.gives == Gives::same ? DataType::integer : precision;
}

const Function& find_function(const char* text) {
  for (const Function& function : kFunctions) {
    if (*function.name == *text && std::strcmp(function.name, text) == 0) return function;
  }
  fail(Fault::unsupported, "`", text, "` is not supported for device objects.");
}

bool is_operator(SEXP name) {
  if (TYPEOF(name) != STRSXP || XLENGTH(name) != 1) return false;
  const char* text = CHAR(STRING_ELT(name, 0));
  const auto is_named = [text](const Function& f) { return std::strcmp(f.name, text) == 0; };
  return std::isalpha(static_cast<unsigned char>(*text)) == 0 && std::strcmp(text, "!") != 0 &&
         std::ranges::any_of(kFunctions, is_named);
}

}  // namespace gpublas::bindings
