// R's element-wise functions, with its rules for types, recycling and names.
#include <cstring>
#include <variant>

#include "bindings/object.h"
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

using Code = std::variant<Cheap, Costly>;

struct Function {
  const char* name;
  Code code;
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
    if (*function.name == *text && std::strcmp(function.name, text) == 0) return function;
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
    Array result = allocate(shape.rank, shape.rows, shape.cols);
    const auto is_flat = [&](const Cells& cells) {
      return shape.cols == 1 || cells.across == cells.down * shape.rows;
    };
    const bool flat = is_flat(left) && is_flat(right);
    const auto start = [&](auto code, const Cells& second) {
      result.backend().for_each(
          flat ? result.size() : result.rows, flat ? 1 : result.cols,
          kernels::Elementwise<decltype(code)>{code, left, second, dense::cells_of(result)});
    };
    if (function_.code == Code(Costly::power) && !y.array && right.constant == 2) {
      start(Cheap::square, right);
    } else {
      std::visit([&](auto code) { start(code, right); }, function_.code);
    }
    return result;
  }

  // Every element of a with every element of b, laid out as their Kronecker product.
  std::optional<Array> pair(const Array& a, const Array& b, bool real) const {
    const Cheap* code = std::get_if<Cheap>(&function_.code);
    if (code == nullptr) return {};
    Array result =
        allocate(2, checked_product(a.rows, b.rows), checked_product(a.cols, b.cols), real);
    result.backend().for_each(result.rows, a.cols * ceil_div(b.cols, kernels::Kronecker::kRun),
                              kernels::Kronecker{*code, dense::cells_of(a), dense::cells_of(b),
                                                 b.rows, b.cols, dense::cells_of(result)});
    return result;
  }

 private:
  Array allocate(int rank, Index rows, Index cols, bool real = false) const {
    const bool whole = function_.gives == Gives::same && !real && !x.is_real() && !y.is_real();
    const DataType type = function_.gives == Gives::logical ? DataType::logical
                          : whole                           ? DataType::integer
                                                            : placement_.precision();
    return Array::allocate(placement_.backend(), type, rank, rows, cols);
  }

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
                              : beside(x, device_object(other), "operand").handle;
}

SEXP elementwise(SEXP name, SEXP e1, SEXP e2) {
  const Rcpp::RObject first = as_argument(e1, e2);
  const Rcpp::RObject second = as_argument(e2, e1);
  const Call call(name, first, second);
  const Argument& lead = leading(call.x, call.y);
  const Array shape = lead.array.value_or(Array());
  if (!lead.array) fail_expecting("x", "a device object", e1);
  const Index shorter = std::min(call.x.size(), call.y.size());
  if (shorter > 0 && shape.size() % shorter != 0) warn_of_recycling();
  const auto names_result = [&](const Argument& a) {
    return a.has_labels() && a.has_dim() == lead.has_dim() && a.size() == lead.size();
  };
  const Argument& namer = names_result(call.x) ? call.x : names_result(call.y) ? call.y : lead;
  return make_handle(
      call.run(shape, call.x.cells(shape.rows, shape.cols), call.y.cells(shape.rows, shape.cols)),
      shape_of(lead.given), labels_of(namer.given));
}
GPUBLAS_ENTRY(elementwise);

// Combines each column of a matrix with its own value.
SEXP by_column(SEXP name, SEXP matrix, SEXP values) {
  const Object x(matrix);
  const Object each = beside(values, x.array, "STATS");
  const Array y = dense::flattened(each.array);
  if (x.array.cols != y.rows) fail(Fault::argument, "`STATS` must have a value for each column.");
  return x.with_values(
      Call(name, matrix, each.handle).run(x.array, dense::cells_of(x.array), dense::along_rows(y)));
}
GPUBLAS_ENTRY(by_column);

// These two give NULL for a function that has no such kernel. They leave the names to R.

SEXP outer(SEXP name, SEXP first, SEXP second, SEXP real) {
  const Object x(first);
  const Object y(second);
  const std::optional<Array> values =
      Call(name, first, second)
          .pair(dense::flattened(x.array), dense::reshaped(y.array, 2, 1, y.array.size()),
                Rf_asLogical(real) == TRUE);
  Outline outline;
  for (const Object* operand : {&x, &y}) {
    for (int k = 0; k < operand->array.rank; ++k) outline.add(operand->extent(k));
  }
  return values ? outline.holding(*values) : R_NilValue;
}
GPUBLAS_ENTRY(outer);

SEXP kronecker(SEXP name, SEXP first, SEXP second, SEXP real) {
  const Array x = blas::Input(device_object(first), "X").matrix().array;
  const Array y = blas::Input(device_object(second), "Y").matrix().array;
  std::optional<Array> values = Call(name, first, second).pair(x, y, Rf_asLogical(real) == TRUE);
  if (!values) return R_NilValue;
  values->rank = std::max(x.rank, y.rank);
  return make_handle(*values);
}
GPUBLAS_ENTRY(kronecker);

}  // namespace
}  // namespace gpublas::bindings
