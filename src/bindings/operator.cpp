#include "bindings/operator.h"

#include "bindings/holder.h"

namespace gpublas::bindings {
namespace {

using Pointer = Holder<Held>;

// Makes `pointer` share what `source` holds, or hold nothing if that is NULL.
SEXP sparse_assign(SEXP pointer, SEXP source) {
  return Pointer::assign(
      pointer, source == R_NilValue ? nullptr : std::make_unique<Held>(read_operator(source)));
}
GPUBLAS_ENTRY(sparse_assign);

SEXP sparse_pointer() { return Pointer::empty(); }
GPUBLAS_ENTRY(sparse_pointer);

SEXP wrap(const Held& held) {
  return Pointer::assign(Pointer::empty(), std::make_unique<Held>(held));
}

SEXP sparse_is_ready(SEXP pointer) { return Rcpp::wrap(Pointer::find(pointer) != nullptr); }
GPUBLAS_ENTRY(sparse_is_ready);

SEXP sparse_flip(SEXP pointer) {
  const Held held = read_operator(pointer);
  return wrap({held.a, flipped(held.trans)});
}
GPUBLAS_ENTRY(sparse_flip);

// An operator that stores the matrix itself, and not its transpose.
SEXP sparse_settle(SEXP pointer) {
  const Held held = read_operator(pointer);
  return held.trans == Trans::no ? wrap(held) : make_operator(held.matrix());
}
GPUBLAS_ENTRY(sparse_settle);

}  // namespace

Held read_operator(SEXP pointer) { return Pointer::get(pointer); }

SEXP make_operator(const Csr& a) {
  return wrap({std::make_shared<sparse::Operator>(a), Trans::no});
}

}  // namespace gpublas::bindings
