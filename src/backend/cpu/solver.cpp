#include "backend/cpu/fortran.h"

#include <R_ext/Lapack.h>

#include "backend/cpu/backend.h"
#include "backend/cpu/widened.h"
#include "core/buffer.h"

namespace gpublas::cpu {
namespace {

// Calls routine(work, size, status) to ask for the size of its work space, and then to do the work.
template <typename Routine>
int with_work(Routine routine) {
  int status = 0;
  double size = 0;
  routine(&size, Index{-1}, &status);
  const Buffer<double> work(backend(), std::max<Index>(1, static_cast<Index>(size)));
  routine(work.data(), work.size(), &status);
  return status;
}

void require(int status, const char* routine) {
  if (status != 0) fail(Fault::numeric, "LAPACK's ", routine, " failed with status ", status, ".");
}

class LapackSolver final : public Solver {
 public:
  Index cholesky(Values a, Uplo uplo, const Task& meanwhile) override {
    meanwhile();
    int status = 0;
    fortran(F77_NAME(dpotrf), uplo, a.rows, a.data, a.ld, &status);
    return status;
  }

  Index cholesky(MatrixView<float> a, Uplo uplo, const Task& meanwhile) override {
    Index failed = 0;
    in_double([&](Values wide) { failed = cholesky(wide, uplo, meanwhile); }, a);
    return failed;
  }

  void invert_cholesky(Values factor) override {
    int status = 0;
    fortran(F77_NAME(dpotri), Uplo::lower, factor.rows, factor.data, factor.ld, &status);
    require(status, "dpotri");
  }

  std::vector<Index> lu(Values a) override {
    std::vector<int> swaps(a.rows);
    int status = 0;
    fortran(F77_NAME(dgetrf), a.rows, a.cols, a.data, a.ld, swaps.data(), &status);
    require(std::min(status, 0), "dgetrf");
    return {swaps.begin(), swaps.end()};
  }

  void qr(Values a, double* scales) override {
    const auto routine = [&](auto... work) {
      fortran(F77_NAME(dgeqrf), a.rows, a.cols, a.data, a.ld, scales, work...);
    };
    require(with_work(routine), "dgeqrf");
  }

  void apply_q(Trans trans, Values reflectors, const double* scales, Values b) override {
    const auto routine = [&](auto... work) {
      fortran(F77_NAME(dormqr), Side::left, trans, b.rows, b.cols, reflectors.cols, reflectors.data,
              reflectors.ld, scales, b.data, b.ld, work...);
    };
    require(with_work(routine), "dormqr");
  }

  bool eigen(Values a, double* values, bool vectors) override {
    std::vector<int> integers(5 * a.rows + 3);
    return 0 == with_work([&](double* work, Index size, int* status) {
             fortran(F77_NAME(dsyevd), Letter{vectors ? 'V' : 'N'}, Uplo::lower, a.rows, a.data,
                     a.ld, values, work, size, integers.data(), length(integers), status);
           });
  }

  bool svd(Values a, double* values, Values u, Values vt) override {
    const Letter job{u.empty() ? 'N' : u.cols == u.rows ? 'A' : 'S'};
    std::vector<int> integers(8 * a.cols);
    return 0 == with_work([&](double* work, Index size, int* status) {
             fortran(F77_NAME(dgesdd), job, a.rows, a.cols, a.data, a.ld, values, u.data, u.ld,
                     vt.data, vt.ld, work, size, integers.data(), status);
           });
  }
};

}  // namespace

Solver& solver() {
  static LapackSolver instance;
  return instance;
}

}  // namespace gpublas::cpu
