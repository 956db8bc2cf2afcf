#include "bindings/operator.h"

#include "core/error.h"

namespace gpublas::bindings {
namespace {

SEXP tag() {
  static SEXP symbol = Rf_install("gpublas_sparse");
  return symbol;
}

Held* held_by(SEXP pointer) {
  const bool ours = TYPEOF(pointer) == EXTPTRSXP && R_ExternalPtrTag(pointer) == tag();
  if (!ours) fail(Fault::argument, "The sparse object is damaged.");
  return static_cast<Held*>(R_ExternalPtrAddr(pointer));
}

void release_held(SEXP pointer) {
  delete static_cast<Held*>(R_ExternalPtrAddr(pointer));
  R_ClearExternalPtr(pointer);
}

// Makes `pointer` share what `source` holds, or hold nothing if that is NULL.
SEXP sparse_assign(SEXP pointer, SEXP source) {
  held_by(pointer);
  release_held(pointer);
  if (source == R_NilValue) return pointer;
  R_RegisterCFinalizerEx(pointer, release_held, FALSE);
  R_SetExternalPtrAddr(pointer, new Held(read_operator(source)));
  return pointer;
}
GPUBLAS_ENTRY(sparse_assign);

SEXP sparse_pointer() { return R_MakeExternalPtr(nullptr, tag(), R_NilValue); }
GPUBLAS_ENTRY(sparse_pointer);

SEXP wrap(const Held& held) {
  const Rcpp::Shield<SEXP> pointer(sparse_pointer());
  R_RegisterCFinalizerEx(pointer, release_held, FALSE);
  R_SetExternalPtrAddr(pointer, new Held(held));
  return pointer;
}

SEXP sparse_is_ready(SEXP pointer) { return Rf_ScalarLogical(held_by(pointer) != nullptr ? 1 : 0); }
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

Held read_operator(SEXP pointer) {
  const Held* held = held_by(pointer);
  if (held == nullptr) fail(Fault::argument, "The sparse object was released by `d_free()`.");
  return *held;
}

SEXP make_operator(const Csr& a) {
  return wrap({std::make_shared<sparse::Operator>(a), Trans::no});
}

}  // namespace gpublas::bindings
