#include "bindings/routine.h"

#include "bindings/handle.h"

namespace gpublas::bindings {

void Operands::add(blas::Output& operand, SEXP given) {
  outputs_.push_back(&operand);
  last_output_ = given;
}

SEXP Operands::finish() const {
  for (const blas::Output* output : outputs_) output->write_back();
  if (last_output_ != R_NilValue) return last_output_;
  return make_handle(outputs_.back()->array);
}

}  // namespace gpublas::bindings
