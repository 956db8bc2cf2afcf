// R's element-wise functions, with its rules for types, recycling and names.
#include "bindings/functions.h"
#include "bindings/host_data.h"
#include "bindings/object.h"
#include "bindings/placement.h"
#include "core/error.h"
#include "dense/cells.h"
#include "kernels/catalogue.h"

namespace gpublas::bindings {
namespace {

using kernels::Cells;
using kernels::Cheap;
using kernels::Costly;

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
      : function_(find_function(CHAR(Rf_asChar(name)))),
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
    const DataType type =
        result_type(function_, !real && !x.is_real() && !y.is_real(), placement_.precision());
    return Array::allocate(placement_.backend(), type, rank, rows, cols);
  }

  const Function& function_;
  Placement placement_{Mixing::promote};

 public:
  const Argument x;
  const Argument y;
};

// The argument whose shape the result takes.
// NOLINTBEGIN(bugprone-return-const-ref-from-parameter): both are members of a Call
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
// NOLINTEND(bugprone-return-const-ref-from-parameter)

// Uploads whatever cannot go to the kernel as it is.
Rcpp::RObject as_argument(SEXP x, SEXP other) {
  const bool bare =
      is_bare_number(x) && Rf_isArray(x) == FALSE && Rf_getAttrib(x, R_NamesSymbol) == R_NilValue;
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

// As in base R, the first operand gives the result its shape and names.
SEXP parallel_extreme(SEXP name, SEXP list) {
  Index place = 0;
  while (place < XLENGTH(list) && !is_handle(VECTOR_ELT(list, place))) ++place;
  if (place == XLENGTH(list)) fail(Fault::argument, "`...` must hold a device object.");
  const Object first = beside(VECTOR_ELT(list, 0), device_object(VECTOR_ELT(list, place)), "...");
  if (XLENGTH(list) == 1) return first.with_values(dense::clone(first.array, first.array.type));
  Rcpp::RObject result = first.handle;
  for (Index k = 1; k < XLENGTH(list); ++k) result = elementwise(name, result, VECTOR_ELT(list, k));
  const Array values = device_object(result);
  if (values.size() != first.array.size()) return Outline().add(values.size()).holding(values);
  if (shape_of(result) == shape_of(first.handle) && labels_of(result) == labels_of(first.handle)) {
    return result;
  }
  const Array& like = first.array;
  return make_reshaped(result, dense::reshaped(values, like.rank, like.rows, like.cols),
                       shape_of(first.handle), labels_of(first.handle));
}
GPUBLAS_ENTRY(parallel_extreme);

// The next three give NULL unless `name` is that of an operator for which they have a kernel.

SEXP sweep(SEXP name, SEXP matrix, SEXP margin, SEXP values) {
  const Object x(matrix);
  const bool numeric = TYPEOF(margin) == REALSXP || TYPEOF(margin) == INTSXP;
  const double along = numeric && XLENGTH(margin) == 1 ? Rf_asReal(margin) : 0;
  if (!is_operator(name) || x.array.rank != 2 || (along != 1 && along != 2)) return R_NilValue;
  const Object each = beside(values, x.array, "STATS");
  const Array y = dense::flattened(each.array);
  if (y.rows != (along == 1 ? x.array.rows : x.array.cols)) return R_NilValue;
  const Cells repeated = along == 1 ? dense::along_rows(y).transposed() : dense::along_rows(y);
  return x.with_values(
      Call(name, matrix, each.handle).run(x.array, dense::cells_of(x.array), repeated));
}
GPUBLAS_ENTRY(sweep);

SEXP outer(SEXP name, SEXP first, SEXP second, SEXP real) {
  if (!is_operator(name)) return R_NilValue;
  const std::vector<Object> both = together({{first, "X"}, {second, "Y"}});
  const Array row = dense::reshaped(both[1].array, 2, 1, both[1].array.size());
  const std::optional<Array> values =
      Call(name, both[0].handle, both[1].handle)
          .pair(dense::flattened(both[0].array), row, Rf_asLogical(real) == TRUE);
  Outline outline;
  for (const Object& operand : both) {
    for (int k = 0; k < operand.array.rank; ++k) outline.add(operand, k);
  }
  return values ? outline.holding(*values) : R_NilValue;
}
GPUBLAS_ENTRY(outer);

// Without names.
SEXP kronecker(SEXP name, SEXP first, SEXP second, SEXP real) {
  if (!is_operator(name)) return R_NilValue;
  const std::vector<Object> both = together({{first, "X"}, {second, "Y"}});
  const Array x = blas::Input(both[0].array, "X").matrix().array;
  const Array y = blas::Input(both[1].array, "Y").matrix().array;
  std::optional<Array> values =
      Call(name, both[0].handle, both[1].handle).pair(x, y, Rf_asLogical(real) == TRUE);
  if (!values) return R_NilValue;
  values->rank = std::max(x.rank, y.rank);
  return make_handle(*values);
}
GPUBLAS_ENTRY(kronecker);

}  // namespace
}  // namespace gpublas::bindings
