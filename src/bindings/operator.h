// What the pointer of a sparse object holds; see R/sparse-classes.R.
#pragma once

#include "bindings/entry.h"
#include "sparse/plan.h"

namespace gpublas::bindings {

// The matrix that is meant is op(a).
struct Held {
  static constexpr const char* kTag = "gpublas_sparse";
  static constexpr const char* kNoun = "sparse object";

  std::shared_ptr<sparse::Operator> a;
  Trans trans;

  Trans oriented(Trans wanted) const { return wanted == Trans::no ? trans : flipped(trans); }
  const Csr& matrix() const { return a->matrix(trans); }
  Index rows(Trans wanted = Trans::no) const {
    return oriented(wanted) == Trans::no ? a->stored().rows : a->stored().cols;
  }
  const Array& values() const { return a->stored().values; }
};

Held read_operator(SEXP pointer);
SEXP make_operator(const Csr& a);

}  // namespace gpublas::bindings
