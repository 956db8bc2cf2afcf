// R's element-wise functions, with its rules for types, recycling and names.
#include <cstring>
#include <variant>

#include "bindings/handle.h"
#include "bindings/routine.h"
#include "core/error.h"
#include "dense/cells.h"
#include "kernels/catalogue.h"

namespace gpublas::bindings {
namespace {

using kernels::Cells;
using kernels::Cheap;
using kernels::Costly;

enum class Gives { same, real, logical };  // `same` is integer where no operand is real

struct Function {
  const char* name;
  std::variant<Cheap, Costly> code;
  Gives gives;
};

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

const Function& find_function(SEXP name) {
  const char* text = CHAR(Rf_asChar(name));
  for (const Function& function : kFunctions) {
    if (std::strcmp(function.name, text) == 0) return function;
  }
  fail(Fault::unsupported, "`", text, "` is not supported for device objects.");
}

// A device object, or a single number without attributes.
struct Argument {
  SEXP given;
  std::optional<Array> array;

  bool is_real() const { return array ? gpublas::is_real(array->type) : TYPEOF(given) == REALSXP; }
  bool has_dim() const { return array && array->rank > 1; }
  Index size() const { return array ? array->size() : 1; }
  bool has_labels() const { return array && Rf_xlength(labels_of(given)) > 0; }
  Cells cells(Index rows, Index cols) const {
    return array ? dense::recycled(*array, rows, cols) : dense::constant(Rf_asReal(given));
  }
};

class Call {
 public:
  Call(SEXP name, SEXP first, SEXP second)
      : function_(find_function(name)),
        x{first, placement_.consider(first, "x")},
        y{second, placement_.consider(second, "y")} {}

  Array run(const Array& shape, const Cells& left, const Cells& right) const {
    const bool whole = function_.gives == Gives::same && !x.is_real() && !y.is_real();
    const DataType type = function_.gives == Gives::logical ? DataType::logical
                          : whole                           ? DataType::integer
                                                            : placement_.precision();
    Array result = Array::allocate(placement_.backend(), type, shape.rank, shape.rows, shape.cols);
    const bool flat =
        left.across == left.down * shape.rows && right.across == right.down * shape.rows;
    std::visit(
        [&](auto code) {
          result.backend().for_each(
              flat ? result.size() : result.rows, flat ? 1 : result.cols,
              kernels::Elementwise<decltype(code)>{code, left, right, dense::cells_of(result)});
        },
        function_.code);
    return result;
  }

 private:
  const Function& function_;
  Placement placement_{Mixing::promote};

 public:
  const Argument x;
  const Argument y;
};

// The argument whose shape the result takes.
const Argument& leading(const Argument& x, const Argument& y) {
  if (x.has_dim() && y.has_dim()) {
    if (R_compute_identical(shape_of(x.given), shape_of(y.given), 0) == FALSE) {
      fail(Fault::argument,
           "The arrays are non-conformable: ", blas::Input(*x.array, "x").describe(), " and ",
           blas::Input(*y.array, "y").describe(), ".");
    }
    return x;
  }
  if (!x.array || !y.array) return x.array ? x : y;
  const Argument& array = y.has_dim() ? y : x;
  const Argument& other = y.has_dim() ? x : y;
  if (array.size() == 0 || other.size() == 0) return array.size() == 0 ? array : other;
  if (other.size() <= array.size()) return array;
  if (array.has_dim() && array.size() > 1) {
    fail(Fault::argument, "A vector of length ", other.size(), " is longer than the array of ",
         array.size(), " values.");
  }
  return other;
}

// Uploads whatever cannot go to the kernel as it is.
Rcpp::RObject as_argument(SEXP x, SEXP other) {
  const bool numbers = TYPEOF(x) == REALSXP || TYPEOF(x) == INTSXP || TYPEOF(x) == LGLSXP;
  const bool bare = numbers && XLENGTH(x) == 1 && Rf_isObject(x) == FALSE &&
                    Rf_isArray(x) == FALSE && Rf_getAttrib(x, R_NamesSymbol) == R_NilValue;
  return bare || is_handle(x) ? Rcpp::RObject(x)
                              : call_r("boxed_operand", Rcpp::List::create(x), other);
}

SEXP elementwise(SEXP name, SEXP e1, SEXP e2) {
  const Rcpp::RObject first = as_argument(e1, e2);
  const Rcpp::RObject second = as_argument(e2, e1);
  const Call call(name, first, second);
  const Argument& lead = leading(call.x, call.y);
  const Array shape = device_object(lead.given);
  const Index shorter = std::min(call.x.size(), call.y.size());
  if (shorter > 0 && shape.size() % shorter != 0) call_r("warn_of_recycling");
  const auto names_result = [&](const Argument& a) {
    return a.has_labels() && a.has_dim() == lead.has_dim() && a.size() == lead.size();
  };
  const Argument& namer = names_result(call.x) ? call.x : names_result(call.y) ? call.y : lead;
  return make_handle(
      call.run(shape, call.x.cells(shape.rows, shape.cols), call.y.cells(shape.rows, shape.cols)),
      shape_of(lead.given), labels_of(namer.given));
}
GPUBLAS_ENTRY(elementwise);

// A matrix with a column for each element of `second`, which is combined with the same column of
// the matrix `first`, or with all of the vector `first`.
SEXP by_column(SEXP name, SEXP first, SEXP second) {
  const Call call(name, first, second);
  const Array x = device_object(first);
  const Array y = dense::flattened(device_object(second, "y"));
  if (x.cols != 1 && x.cols != y.rows)
    fail(Fault::argument, "`y` must have a value for each column.");
  Cells along = dense::cells_of(y).transposed();
  along.down = 0;
  return make_handle(
      call.run({{}, x.type, 2, x.rows, y.rows}, dense::recycled(x, x.rows, y.rows), along));
}
GPUBLAS_ENTRY(by_column);

}  // namespace
}  // namespace gpublas::bindings
