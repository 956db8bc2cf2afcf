#include "blas/operand.h"

#include <cstdlib>

#include "core/error.h"
#include "dense/copy.h"

namespace gpublas::blas {
namespace {

bool intersect(Index first_a, Index count_a, Index first_b, Index count_b) {
  return first_a < first_b + count_b && first_b < first_a + count_a;
}

// Windows on one storage are blocks of the same matrix, so they have the same ld.
bool overlap(const Array& a, const Array& b) {
  if (a.storage != b.storage || a.size() == 0 || b.size() == 0) return false;
  return a.ld != b.ld || (intersect(a.offset % a.ld, a.rows, b.offset % b.ld, b.rows) &&
                          intersect(a.offset / a.ld, a.cols, b.offset / b.ld, b.cols));
}

}  // namespace

AnyMatrix Input::matrix() const {
  if (array.rank > 2) {
    fail(Fault::argument, "`", name, "` must be a matrix, not an array of ", array.rank,
         " dimensions.");
  }
  return {array};
}

AnyMatrix Input::matrix(Index rows, Index cols, const char* reason) const {
  AnyMatrix result = matrix();
  if (array.rows != rows || array.cols != cols) {
    fail(Fault::argument, "`", name, "` must be ", rows, " x ", cols, " ", reason, ", not ",
         array.rows, " x ", array.cols, ".");
  }
  return result;
}

AnyVector Input::vector(Increment increment) const {
  const Index size = ceil_div(array.size(), std::abs(increment.value));
  // With one element the stride is idle, and must not exceed what BLAS can take.
  const Index step = size > 1 ? increment.value : 1;
  if (array.rows == 1 && size > 1) return {array, size, step * array.ld};
  return {array.rows == 1 ? array : contiguous(), size, step};
}

Index Input::order() const {
  if (matrix().rows() != array.cols) {
    fail(Fault::argument, "`", name, "` must be square, not ", array.rows, " x ", array.cols, ".");
  }
  return array.rows;
}

Array Input::contiguous() const {
  if (array.contiguous()) return array;
  return packed_ = dense::clone(array, array.type);
}

AnyVector Input::vector(Increment increment, Index size, const char* reason) const {
  AnyVector result = vector(increment);
  if (result.size != size) {
    fail(Fault::argument, "`", name, "` must have ", size, size == 1 ? " element " : " elements ",
         reason, ", not ", result.size,
         increment.value == 1
             ? ""
             : join(" (length ", array.size(), " with increment ", increment.value, ")"),
         ".");
  }
  return result;
}

std::string Input::describe(Trans trans) const {
  const AnyMatrix shape{array};
  return join(trans == Trans::no ? join("`", name, "`") : join("`t(", name, ")`"), " is ",
              shape.rows(trans), " x ", shape.cols(trans));
}

void Output::write_back() const {
  if (packed_.storage) dense::copy(packed_, array);
}

Target::Target(Backend& backend, DataType type, const char* label)
    : Output({nullptr, type}, label), backend_(&backend) {}

AnyMatrix Target::matrix(Index rows, Index cols, const char* reason) {
  if (allocated()) array = Array::allocate(*backend_, array.type, 2, rows, cols);
  return Input::matrix(rows, cols, reason);
}

AnyVector Target::vector(Increment increment, Index size, const char* reason) {
  if (allocated()) {
    const Index step = std::abs(increment.value);
    const Index extent = size == 0 ? 0 : checked_product(size - 1, step) + 1;
    array = Array::allocate(*backend_, array.type, 1, extent, 1);
    if (step > 1) dense::clear(array);
  }
  return Input::vector(increment, size, reason);
}

void separate(const std::vector<Input*>& inputs, const std::vector<Output*>& outputs) {
  for (const Output* output : outputs) {
    if (output != outputs.front() && overlap(output->array, outputs.front()->array)) {
      fail(Fault::argument, "`", outputs.front()->name, "` and `", output->name,
           "` are both written, so they must not share memory.");
    }
    for (Input* input : inputs) {
      if (overlap(input->array, output->array)) {
        input->array = dense::clone(input->array, input->array.type);
      }
    }
  }
}

}  // namespace gpublas::blas
