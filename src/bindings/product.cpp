// R's matrix products, with its rules for names.
#include "dense/product.h"

#include "bindings/object.h"
#include "bindings/routine.h"
#include "bindings/storage.h"
#include "blas/routines.h"

namespace gpublas::bindings {
namespace {

using Product = Routine<dense::product, Mixing::promote>;
using CrossProduct = Routine<dense::cross_product, Mixing::promote>;
using WeightedProduct = Routine<blas::gram, Mixing::refuse>;

[[maybe_unused]] const auto named = {WeightedProduct::name("x", "y", "w", "result"),
                                     Product::name("x", "y", "result"),
                                     CrossProduct::name("x", "y", "trans", "result")};

// The operands of a product on the device. Those that came from R are freed with it.
class Factors {
 public:
  explicit Factors(const std::vector<Given>& given) : given_(given), placed_(together(given)) {
    for (Index k = 0; k < length(given); ++k) {
      if (!is_handle(given[k].value))
        uploads_.push_back(pointer_of(placed_[k].handle, given[k].name));
    }
  }
  Factors(const Factors&) = delete;
  Factors& operator=(const Factors&) = delete;
  ~Factors() {
    for (SEXP pointer : uploads_) free_pointer(pointer);
  }

  // An operand that is NULL stays so.
  SEXP operator[](Index k) const {
    return given_[k].value == R_NilValue ? R_NilValue : static_cast<SEXP>(placed_[k].handle);
  }

  // The product's rows and columns have the names along these dimensions of the first operand and
  // of the second, or of the first again if the second is NULL.
  SEXP labelled(SEXP product, int first_margin, int second_margin) const {
    const Object result(product);
    const auto margin = [](const Object& from, int k) {
      return from.array.rank == 2 ? from.margin(k) : Margin();
    };
    Outline outline;
    outline.add(result.array.rows, margin(placed_[0], first_margin));
    outline.add(result.array.cols,
                margin(placed_[given_[1].value == R_NilValue ? 0 : 1], second_margin));
    set_labels(product, outline.labels());
    return product;
  }

 private:
  std::vector<Given> given_;
  std::vector<Object> placed_;
  std::vector<SEXP> uploads_;
};

SEXP product(SEXP x, SEXP y) {
  const Factors factors({{x, "x"}, {y, "y"}});
  return factors.labelled(Product::call(factors[0], factors[1], R_NilValue), 0, 1);
}
GPUBLAS_ENTRY(product);

SEXP cross_product(SEXP x, SEXP y, SEXP trans) {
  const Factors factors({{x, "x"}, {y, "y"}});
  const int margin = read_argument<Trans>(trans, "trans") == Trans::yes ? 1 : 0;
  return factors.labelled(CrossProduct::call(factors[0], factors[1], trans, R_NilValue), margin,
                          margin);
}
GPUBLAS_ENTRY(cross_product);

SEXP gram(SEXP x, SEXP y, SEXP w) {
  const Factors factors({{x, "x"}, {y, "y"}, {w, "w"}});
  return factors.labelled(WeightedProduct::call(factors[0], factors[1], factors[2], R_NilValue), 1,
                          1);
}
GPUBLAS_ENTRY(gram);

}  // namespace
}  // namespace gpublas::bindings
