// R's matrix products, with its rules for names.
#include "dense/product.h"

#include "bindings/object.h"
#include "bindings/routine.h"
#include "blas/routines.h"

namespace gpublas::bindings {
namespace {

using Product = Routine<dense::product, Mixing::promote>;
using CrossProduct = Routine<dense::cross_product, Mixing::promote>;
using WeightedProduct = Routine<blas::gram, Mixing::refuse>;

[[maybe_unused]] const auto named = {WeightedProduct::name("x", "y", "w", "result"),
                                     Product::name("x", "y", "result"),
                                     CrossProduct::name("x", "y", "trans", "result")};

// The product's rows and columns have the names along these dimensions of the operands.
SEXP labelled(SEXP product, const Object& x, int x_margin, const Object& y, int y_margin) {
  const Object result(product);
  const auto margin = [](const Object& from, int k) {
    return from.array.rank == 2 ? from.margin(k) : Margin();
  };
  Outline outline;
  outline.add(result.array.rows, margin(x, x_margin)).add(result.array.cols, margin(y, y_margin));
  set_labels(product, outline.labels());
  return product;
}

// An operand that is NULL stays so.
SEXP unless_null(SEXP given, const Object& placed) {
  return given == R_NilValue ? given : static_cast<SEXP>(placed.handle);
}

SEXP product(SEXP left, SEXP right) {
  const std::vector<Object> both = together({{left, "x"}, {right, "y"}});
  return labelled(
      Product::call(unless_null(left, both[0]), unless_null(right, both[1]), R_NilValue), both[0],
      0, both[1], 1);
}
GPUBLAS_ENTRY(product);

SEXP cross_product(SEXP left, SEXP right, SEXP trans) {
  const std::vector<Object> both = together({{left, "x"}, {right, "y"}});
  const int margin = read_argument<Trans>(trans, "trans") == Trans::yes ? 1 : 0;
  return labelled(CrossProduct::call(unless_null(left, both[0]), unless_null(right, both[1]), trans,
                                     R_NilValue),
                  both[0], margin, both[right == R_NilValue ? 0 : 1], margin);
}
GPUBLAS_ENTRY(cross_product);

SEXP gram(SEXP x, SEXP y, SEXP w) {
  const std::vector<Object> all = together({{x, "x"}, {y, "y"}, {w, "w"}});
  return labelled(WeightedProduct::call(unless_null(x, all[0]), unless_null(y, all[1]),
                                        unless_null(w, all[2]), R_NilValue),
                  all[0], 1, all[y == R_NilValue ? 0 : 1], 1);
}
GPUBLAS_ENTRY(gram);

}  // namespace
}  // namespace gpublas::bindings
