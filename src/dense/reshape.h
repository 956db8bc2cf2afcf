// Transposes, triangles and identity matrices.
#pragma once

#include "core/array.h"

namespace gpublas::dense {

Array transposed(const Array& x);
// The given triangle of op(x), with zeros elsewhere.
Array triangle(const Array& x, Trans trans, Part part, DataType type);
Array identity(Backend& backend, Index order);

}  // namespace gpublas::dense
