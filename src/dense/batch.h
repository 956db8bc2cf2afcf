// Algebra on `count` matrices that stand side by side.
#pragma once

#include "core/array.h"

namespace gpublas::dense {

// An operand of rank 2 is the same for the whole batch. `width` is that of each matrix in `b`.
Array batch_product(const Array& a, const Array& b, Index width, Index count, DataType type);
Array batch_cholesky(const Array& a, Index count);
Array batch_solve(const Array& a, const Array& b, Index count, double tolerance, DataType type);

}  // namespace gpublas::dense
