#include "backend/cpu/fortran.h"

#include <R_ext/Lapack.h>

#include "backend/cpu/backend.h"

namespace gpublas::cpu {

bool cholesky(MatrixView<double> a) {
  int status = 0;
  fortran(F77_NAME(dpotrf), Uplo::lower, a.rows, a.data, a.ld, &status);
  return status == 0;
}

void invert_cholesky(MatrixView<double> factor) {
  int status = 0;
  fortran(F77_NAME(dpotri), Uplo::lower, factor.rows, factor.data, factor.ld, &status);
  if (status != 0) fail(Fault::numeric, "A Cholesky factor is singular at row ", status, ".");
}

}  // namespace gpublas::cpu
