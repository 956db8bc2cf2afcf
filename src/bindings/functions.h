// R's element-wise functions by name.
#pragma once

#include <variant>

#include "bindings/entry.h"
#include "kernels/elementwise.h"

namespace gpublas::bindings {

enum class Gives { same, real, logical };  // `same` is integer where no operand is real

using Code = std::variant<kernels::Cheap, kernels::Costly>;

struct Function {
  const char* name;
  Code code;
  Gives gives;
};

// `whole` if no operand is real.
DataType result_type(const Function& function, bool whole, DataType precision);

const Function& find_function(const char* text);

// Whether this is the name of an operator of two operands.
bool is_operator(SEXP name);

}  // namespace gpublas::bindings
