// The BLAS routines that R calls. Each checks its operands before it runs anything. Parameters
// come in the order of the R function's arguments.
#pragma once

#include "blas/operand.h"

namespace gpublas::blas {

using In = const Input&;
using Out = const Output&;

// Level 1
double asum(In x, Increment incx);
double nrm2(In x, Increment incx);
double dot(In x, In y, Increment incx, Increment incy);
template <Extreme kExtreme>
double find(In x, Increment incx);  // from 1, or 0 for none
void scal(Out x, double alpha, Increment incx);
void axpy(In x, Out y, double alpha, Increment incx, Increment incy);
void copy(In x, Out y, Increment incx, Increment incy);
void exchange(Out x, Out y, Increment incx, Increment incy);
void rot(Out x, Out y, double c, double s, Increment incx, Increment incy);
void rotm(Out x, Out y, Rotation h, Increment incx, Increment incy);

// Level 2. A template serves full and packed storage, and band storage adds its sizes.
enum class Action { multiply, solve };

void gemv(In a, In x, Target& y, double alpha, double beta, Trans trans, Increment incx,
          Increment incy);
void gbmv(In a, In x, Target& y, double alpha, double beta, Trans trans, Index m, Index kl,
          Index ku, Increment incx, Increment incy);
template <Packing kPacking>
void symv(In a, In x, Target& y, double alpha, double beta, Uplo uplo, Increment incx,
          Increment incy);
void sbmv(In a, In x, Target& y, double alpha, double beta, Uplo uplo, Index k, Increment incx,
          Increment incy);
template <Action kAction, Packing kPacking>
void triangular(In a, Out x, Trans trans, Uplo uplo, Diag diag, Increment incx);
template <Action kAction>
void triangular_band(In a, Out x, Trans trans, Uplo uplo, Diag diag, Index k, Increment incx);
void ger(In x, In y, Out a, double alpha, Increment incx, Increment incy);
template <Packing kPacking>
void syr(In x, Out a, double alpha, Uplo uplo, Increment incx);
template <Packing kPacking>
void syr2(In x, In y, Out a, double alpha, Uplo uplo, Increment incx, Increment incy);

// Level 3 and beyond
void gemm(In a, In b, Target& c, double alpha, double beta, Trans transa, Trans transb);
void symm(In a, In b, Target& c, double alpha, double beta, Uplo uplo, Side side);
void syrk(In a, Target& c, double alpha, double beta, Trans trans, Uplo uplo);
void syr2k(In a, In b, Target& c, double alpha, double beta, Trans trans, Uplo uplo);
template <Action kAction>
void triangular_matrix(In a, Out b, double alpha, Trans transa, Uplo uplo, Side side, Diag diag);
void geam(In a, In b, Target& c, double alpha, double beta, Trans transa, Trans transb);
void dgmm(In a, In x, Target& c, Side side, Increment incx);
void gram(In x, const Optional& y, const Optional& w, Target& result);

}  // namespace gpublas::blas
