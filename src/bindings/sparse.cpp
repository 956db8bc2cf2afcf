// Sparse matrices, as R/sparse-classes.R holds them: a pointer to an operator, whose matrix may be
// the transpose of the one that is meant.
#include "bindings/object.h"
#include "bindings/routine.h"
#include "core/error.h"
#include "dense/apply.h"
#include "dense/select.h"
#include "sparse/krylov.h"
#include "sparse/structure.h"

namespace gpublas::bindings {
namespace {

using Rcpp::as;
using Rcpp::List;
using Rcpp::Named;

struct Held {
  std::shared_ptr<sparse::Operator> a;
  Trans trans;

  Trans oriented(Trans wanted) const { return wanted == Trans::no ? trans : flipped(trans); }
  const Csr& matrix() const { return a->matrix(trans); }
  Index rows(Trans wanted = Trans::no) const {
    return oriented(wanted) == Trans::no ? a->stored().rows : a->stored().cols;
  }
  const Array& values() const { return a->stored().values; }
};

SEXP tag() {
  static SEXP symbol = Rf_install("gpublas_sparse");
  return symbol;
}

Held* address(SEXP pointer) {
  const bool ours = TYPEOF(pointer) == EXTPTRSXP && R_ExternalPtrTag(pointer) == tag();
  if (!ours) fail(Fault::argument, "The sparse object is damaged.");
  return static_cast<Held*>(R_ExternalPtrAddr(pointer));
}

void finalize(SEXP pointer) {
  delete static_cast<Held*>(R_ExternalPtrAddr(pointer));
  R_ClearExternalPtr(pointer);
}

Held read(SEXP pointer) {
  const Held* held = address(pointer);
  if (held == nullptr) fail(Fault::argument, "The sparse object was released by `d_free()`.");
  return *held;
}

// Makes `pointer` share what `source` holds, or hold nothing if that is NULL.
SEXP sparse_assign(SEXP pointer, SEXP source) {
  address(pointer);
  finalize(pointer);
  if (source == R_NilValue) return pointer;
  R_RegisterCFinalizerEx(pointer, finalize, FALSE);
  R_SetExternalPtrAddr(pointer, new Held(read(source)));
  return pointer;
}
GPUBLAS_ENTRY(sparse_assign);

SEXP sparse_pointer() { return R_MakeExternalPtr(nullptr, tag(), R_NilValue); }
GPUBLAS_ENTRY(sparse_pointer);

SEXP wrap(const Held& held) {
  const Rcpp::Shield<SEXP> pointer(sparse_pointer());
  R_RegisterCFinalizerEx(pointer, finalize, FALSE);
  R_SetExternalPtrAddr(pointer, new Held(held));
  return pointer;
}

SEXP wrap(const Csr& a, Trans trans = Trans::no) {
  return wrap({std::make_shared<sparse::Operator>(a), trans});
}

SEXP sparse_is_ready(SEXP pointer) { return Rf_ScalarLogical(address(pointer) != nullptr ? 1 : 0); }
GPUBLAS_ENTRY(sparse_is_ready);

SEXP sparse_flip(SEXP pointer) {
  const Held held = read(pointer);
  return wrap({held.a, flipped(held.trans)});
}
GPUBLAS_ENTRY(sparse_flip);

// `major` holds row pointers if it is `compressed`, and otherwise a row for each entry. `names` are
// those of the three arguments. The values are taken over, and must not change afterwards.
SEXP sparse_build(SEXP major, SEXP minor, SEXP values, SEXP shape, SEXP base, SEXP compressed,
                  SEXP names) {
  const auto name = [&](int k) { return CHAR(STRING_ELT(names, k)); };
  const std::vector<Object> parts =
      together({{major, name(0)}, {minor, name(1)}, {values, name(2)}});
  const bool has_pointers = as<bool>(compressed);
  const Index entries = parts[1].array.size();
  for (int k = has_pointers ? 2 : 0; k < 3; k += 2) {
    if (parts[k].array.size() == entries) continue;
    fail(Fault::argument, "`", name(k), "` must have the ", entries, " elements of `", name(1),
         "`, not ", parts[k].array.size(), ".");
  }
  const Array size = with_shape({}, shape);
  sparse::check_size(static_cast<double>(std::max(size.rows, size.cols)), "rows or columns");
  const Array j = sparse::checked_indices(parts[1].array, as<int>(base), size.cols, name(1));
  const Array i = has_pointers
                      ? sparse::rows_of_pointers(parts[0].array, size.rows, entries, name(0))
                      : sparse::checked_indices(parts[0].array, as<int>(base), size.rows, name(0));
  return wrap(sparse::from_triplets(size.rows, size.cols, i, j, dense::flattened(parts[2].array)));
}
GPUBLAS_ENTRY(sparse_build);

// The same pattern with other values, which are taken over. They come in the order of the rows.
SEXP sparse_revalue(SEXP pointer, SEXP values) {
  Csr a = read(pointer).matrix();
  a.values = dense::flattened(beside(values, a.values, "value").array);
  if (a.values.rows != a.entries()) {
    fail(Fault::argument, "`value` must have ", counted(a.entries(), "element"), ", not ",
         a.values.rows, ".");
  }
  return wrap(a);
}
GPUBLAS_ENTRY(sparse_revalue);

// These share the matrix's memory, so users must get only copies.
SEXP sparse_parts(SEXP pointer) {
  const Csr a = read(pointer).matrix();
  const auto held = [](const Array& x) { return Rcpp::RObject(make_handle(dense::flattened(x))); };
  return List::create(Named("offsets") = held(a.offsets), Named("columns") = held(a.columns),
                      Named("values") = held(a.values));
}
GPUBLAS_ENTRY(sparse_parts);

// From 0, for integer offsets that are valid.
SEXP sparse_rows(SEXP offsets, SEXP entries) {
  return make_handle(
      sparse::rows_of_offsets(device_object(offsets), read_argument<Index>(entries, "entries")));
}
GPUBLAS_ENTRY(sparse_rows);

// An operator that stores the matrix itself, and not its transpose.
SEXP sparse_settle(SEXP pointer) {
  const Held held = read(pointer);
  return held.trans == Trans::no ? wrap(held) : wrap(held.matrix());
}
GPUBLAS_ENTRY(sparse_settle);

SEXP sparse_find(SEXP pointer, SEXP i, SEXP j) {
  const Csr a = read(pointer).matrix();
  const Array rows = dense::flattened(beside(i, a.offsets, "i").array);
  const Array cols = dense::flattened(beside(j, a.offsets, "j").array);
  if (rows.rows != cols.rows) fail(Fault::argument, "`i` and `j` must have the same length.");
  return make_handle(sparse::find_entries(a, rows, cols));
}
GPUBLAS_ENTRY(sparse_find);

// A new vector of zeros, but for `values` at `positions`, which differ from each other.
SEXP sparse_spread(SEXP values, SEXP positions, SEXP size) {
  const Array given = device_object(values);
  const Array result =
      Array::vector(given.backend(), given.type, read_argument<Index>(size, "size"));
  dense::clear(result);
  dense::scatter(result, dense::Positions::in(dense::flattened(device_object(positions))), {},
                 given);
  return make_handle(result);
}
GPUBLAS_ENTRY(sparse_spread);

// The integers from 0, beside a device object.
SEXP sparse_sequence(SEXP like, SEXP count) {
  sparse::check_size(as<double>(count), "entries");
  return make_handle(
      dense::sequence(device_object(like).backend(), 0, read_argument<Index>(count, "count")));
}
GPUBLAS_ENTRY(sparse_sequence);

SEXP sparse_combine(SEXP left, SEXP right, SEXP is_product) {
  const Held a = read(left);
  const Held b = read(right);
  check_same_place(a.values().backend(), "x", b.values().backend(), "y");
  const bool product = as<bool>(is_product);
  if (product ? a.rows(Trans::yes) != b.rows()
              : a.rows() != b.rows() || a.rows(Trans::yes) != b.rows(Trans::yes)) {
    fail(Fault::argument, "Non-conformable arguments: `x` is ", a.rows(), " x ", a.rows(Trans::yes),
         " and `y` is ", b.rows(), " x ", b.rows(Trans::yes), ".");
  }
  const DataType type = real_type(wider(a.values().type, b.values().type));
  return wrap((product ? sparse::multiply : sparse::add)(a.matrix(), b.matrix(), type));
}
GPUBLAS_ENTRY(sparse_combine);

// y = alpha op(a) x + beta y. As `vectors`, x and y may have any shape.
// Precisions `mix` in R's operators.
SEXP sparse_product(SEXP pointer, SEXP x, SEXP y, SEXP alpha, SEXP beta, SEXP trans_argument,
                    SEXP vectors, SEXP mix) {
  const Held a = read(pointer);
  const auto trans = read_argument<Trans>(trans_argument, "trans");
  const bool flat = as<bool>(vectors);
  const char* x_name = flat ? "x" : "b";
  const char* y_name = flat ? "y" : "c";
  Placement placement(as<bool>(mix) ? Mixing::promote : Mixing::refuse);
  placement.consider(a.values(), "a");
  std::optional<Array> known_x = placement.consider(x, x_name);
  std::optional<Array> known_y = placement.consider(y, y_name);
  blas::Input input = placement.input(x, x_name, std::move(known_x));
  blas::Target target = placement.target(y, y_name, std::move(known_y));
  const auto scale = read_argument<double>(alpha, "alpha");
  const double kept = target.factor(read_argument<double>(beta, "beta"));
  Operands operands;
  operands.add(input, x);
  operands.add(target, y);
  operands.separate();
  const Index depth = a.rows(flipped(trans));
  const auto column = [](const blas::Input& operand) {
    return dense::flattened(operand.contiguous());
  };
  if (flat) {
    input.vector({}, depth, "to match `a`");
    target.vector({}, a.rows(trans), "for the result");
  } else {
    input.matrix(depth, input.array.cols, "to match `a`");
    target.matrix(a.rows(trans), input.array.cols, "for the result");
  }
  a.a->plan(a.oriented(trans), placement.precision())
      .multiply(scale, flat ? column(input) : input.array, kept,
                flat ? column(target) : target.array);
  return operands.finish();
}
GPUBLAS_ENTRY(sparse_product);

// R has checked the shapes and the diagonal, and left only the one triangle.
SEXP sparse_triangular_solve(SEXP pointer, SEXP upper, SEXP b) {
  const Csr a = read(pointer).matrix();
  const Array right = beside(b, a.values, "x").array;
  return make_handle(sparse::solve_triangle(a, as<bool>(upper) ? Uplo::upper : Uplo::lower, right,
                                            real_type(wider(a.values.type, right.type))));
}
GPUBLAS_ENTRY(sparse_triangular_solve);

// R has made `b`, `scales` and the new `x` vectors of doubles that conform.
SEXP sparse_iterate(SEXP method, SEXP pointer, SEXP b, SEXP scales, SEXP x, SEXP tolerance,
                    SEXP most) {
  const Held a = read(pointer);
  const sparse::Outcome outcome =
      sparse::solve(read_choice<sparse::Method>(method),
                    {*a.a, a.trans, device_object(b), device_object(scales), as<double>(tolerance),
                     read_argument<Index>(most, "maxit")},
                    device_object(x));
  return List::create(Named("iterations") = static_cast<int>(outcome.iterations),
                      Named("residual") = outcome.residual, Named("converged") = outcome.converged,
                      Named("broke_down") = outcome.broke_down);
}
GPUBLAS_ENTRY(sparse_iterate);

}  // namespace
}  // namespace gpublas::bindings
