// Products and solves of a sparse matrix with dense operands.
#include "bindings/object.h"
#include "bindings/operator.h"
#include "bindings/routine.h"
#include "dense/cells.h"
#include "sparse/krylov.h"
#include "sparse/structure.h"

namespace gpublas::bindings {
namespace {

using Rcpp::as;
using Rcpp::List;
using Rcpp::Named;

// y = alpha op(a) x + beta y. As `vectors`, x and y may have any shape.
// Precisions `mix` in R's operators.
SEXP sparse_product(SEXP pointer, SEXP x, SEXP y, SEXP alpha, SEXP beta, SEXP trans_argument,
                    SEXP vectors, SEXP mix) {
  const Held a = read_operator(pointer);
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
  const Csr a = read_operator(pointer).matrix();
  const Array right = beside(b, a.values, "x").array;
  return make_handle(sparse::solve_triangle(a, as<bool>(upper) ? Uplo::upper : Uplo::lower, right,
                                            real_type(wider(a.values.type, right.type))));
}
GPUBLAS_ENTRY(sparse_triangular_solve);

// R has made `b`, `scales` and the new `x` vectors of doubles that conform.
SEXP sparse_iterate(SEXP method, SEXP pointer, SEXP b, SEXP scales, SEXP x, SEXP tolerance,
                    SEXP most) {
  const Held a = read_operator(pointer);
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
