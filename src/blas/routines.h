// The BLAS routines that R calls. Each checks its operands before it runs anything. Parameters
// come in the order of the R function's arguments.
#pragma once

#include "blas/operand.h"

namespace gpublas::blas {

void gemv(const Input& a, const Input& x, Target& y, double alpha, double beta, Trans trans,
          Increment incx, Increment incy);

void gemm(const Input& a, const Input& b, Target& c, double alpha, double beta, Trans transa,
          Trans transb);

}  // namespace gpublas::blas
