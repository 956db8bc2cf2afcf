// R's matrix product.
#pragma once

#include "blas/operand.h"

namespace gpublas::dense {

// A vector is a row or a column, whichever base R would make it.
void product(const blas::Input& x, const blas::Input& y, blas::Target& result);

// `crossprod` for `Trans::yes` and `tcrossprod` for `Trans::no`. Without y, it is x again.
void cross_product(const blas::Input& x, const blas::Optional& y, Trans trans,
                   blas::Target& result);

}  // namespace gpublas::dense
