// The operands of BLAS routines, which know their names and check their own shapes.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "blas/products.h"
#include "core/array.h"

namespace gpublas::blas {

// Both convert to the view of whichever precision a routine is running in.
struct AnyMatrix {
  Array array;

  Index rows(Trans trans = Trans::no) const { return trans == Trans::no ? array.rows : array.cols; }
  Index cols(Trans trans = Trans::no) const { return rows(flipped(trans)); }
  template <typename T>
  operator MatrixView<T>() const {
    return array.view<T>();
  }
  template <typename T>
  operator Structured<T>() const {
    return general(array.view<T>());
  }
};

struct AnyVector {
  Array array;
  Index size;
  Index stride;

  template <typename T>
  operator VectorView<T>() const {
    return {array.view<T>().data + (stride < 0 && size > 0 ? (1 - size) * stride : 0), size,
            stride};
  }
};

struct Increment {
  Index value = 1;
};

// An operand that is only read. All operands of a call share a back end and a real type.
struct Input {
  Array array;
  const char* name;

  Input(Array value, const char* label) : array(std::move(value)), name(label) {}

  // A vector counts as one column.
  AnyMatrix matrix() const;
  // Every |increment|-th element from the first, in reverse order if the increment is negative.
  AnyVector vector(Increment increment = {}) const;

  // The side of a square matrix.
  Index order() const;
  // The same elements without gaps between them.
  Array contiguous() const;

  // `reason` completes "must ...", as in "to match `a`".
  AnyMatrix matrix(Index rows, Index cols, const char* reason) const;
  AnyVector vector(Increment increment, Index size, const char* reason) const;

  // "`a` is 3 x 4"
  std::string describe(Trans trans = Trans::no) const;

 protected:
  mutable Array packed_;  // the copy that contiguous() has made, if any
};

// An input that may be NULL.
struct Optional : Input {
  explicit Optional(Input value) : Input(std::move(value)) {}
  bool given() const { return array.storage != nullptr; }
};

// An operand that is written, and perhaps read.
struct Output : Input {
  using Input::Input;

  // Call this after the routine: it may have written to a copy without gaps.
  void write_back() const;
};

// An output that is allocated if the caller gave none.
struct Target : Output {
  explicit Target(Output given) : Output(std::move(given)) {}
  Target(Backend& backend, DataType type, const char* label);

  bool allocated() const { return backend_ != nullptr; }
  // New memory counts as zeros, which BLAS expresses by a beta of zero.
  double factor(double beta) const { return allocated() ? 0 : beta; }

  AnyMatrix matrix(Index rows, Index cols, const char* reason);
  AnyVector vector(Increment increment, Index size, const char* reason);

 private:
  Backend* backend_ = nullptr;
};

// Gives each input that shares memory with an output a copy of its own. Two outputs that share
// memory are an error.
void separate(const std::vector<Input*>& inputs, const std::vector<Output*>& outputs);

// Calls action(products) in the operand's precision, on its back end.
template <typename Action>
auto in_precision_of(const Input& operand, Action action) {
  return with_real(operand.array.type,
                   [&]<typename T>(T) { return action(Products<T>{operand.array.backend()}); });
}

}  // namespace gpublas::blas
