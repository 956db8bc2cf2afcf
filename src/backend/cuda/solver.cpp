#include <climits>

#include "backend/cuda/backend.h"
#include "backend/cuda/policy.h"
#include "core/buffer.h"
#include "core/error.h"
#include "dense/copy.h"

namespace gpublas::cuda {
namespace {

class CudaSolver final : public Solver {
 public:
  explicit CudaSolver(CudaBackend& backend) : backend_(backend) {}

  Index cholesky(Values a, Uplo uplo, const Task& meanwhile) override {
    return cholesky_in(kReal, a, uplo, meanwhile);
  }
  Index cholesky(MatrixView<float> a, Uplo uplo, const Task& meanwhile) override {
    return cholesky_in(CUDA_R_32F, a, uplo, meanwhile);
  }

  // Three times the arithmetic of cuSOLVER 12's potri, but all of it in large products.
  void invert_cholesky(Values factor) override {
    const Index n = factor.rows;
    const Matrix<double> work(backend_, n, n);
    const Values root = work.view();
    dense::set_all(backend_, root, 0);
    dense::set_all(backend_, as_row(root.diagonal()), 1);
    backend_.blas<double>().trsm(Side::left, Uplo::lower, Trans::no, Diag::stored, 1, factor, root);
    backend_.blas<double>().syrk(Uplo::lower, Trans::yes, 1, root, 0, factor);
  }

  std::vector<Index> lu(Values a) override {
    const Buffer<Index> swaps(backend_, a.rows);
    const auto factorise = [&](auto handle, auto parameters, Index rows, Index cols, auto type,
                               double* data, Index ld, auto... rest) {
      return cusolverDnXgetrf(handle, parameters, rows, cols, type, data, ld, swaps.data(),
                              rest...);
    };
    run(cusolverDnXgetrf_bufferSize, factorise, a.rows, a.cols, kReal, a.data, a.ld, kReal);
    return swaps.to_host();
  }

  void qr(Values a, double* scales) override {
    run(cusolverDnXgeqrf_bufferSize, cusolverDnXgeqrf, a.rows, a.cols, kReal, a.data, a.ld, kReal,
        scales, kReal);
  }

  void apply_q(Trans trans, Values reflectors, const double* scales, Values b) override {
    const Index most =
        backend_.context().small() ? kSmallCard.reflector_values : kMostReflectorValues;
    const Index width = ceil_div(most, std::max<Index>(b.rows, 1));
    const Index panels = ceil_div(reflectors.cols, width);
    for (Index k = 0; k < panels; ++k) {
      const Index first = (trans == Trans::yes ? k : panels - 1 - k) * width;
      reflect(
          trans,
          reflectors.block(first, first, b.rows - first, std::min(width, reflectors.cols - first)),
          scales + first, b.row_range(first, b.rows - first));
    }
  }

  bool eigen(Values a, double* values, bool vectors) override {
    return run(cusolverDnXsyevd_bufferSize, cusolverDnXsyevd,
               vectors ? CUSOLVER_EIG_MODE_VECTOR : CUSOLVER_EIG_MODE_NOVECTOR,
               CUBLAS_FILL_MODE_LOWER, a.rows, kReal, a.data, a.ld, kReal, values, kReal) == 0;
  }

  bool svd(Values a, double* values, Values u, Values vt) override {
    const signed char left = u.empty() ? 'N' : u.cols == u.rows ? 'A' : 'S';
    const signed char right = u.empty() ? 'N' : 'A';
    // cuSOLVER checks these leading dimensions even where it writes nothing.
    return run(cusolverDnXgesvd_bufferSize, cusolverDnXgesvd, left, right, a.rows, a.cols, kReal,
               a.data, a.ld, kReal, values, kReal, u.data, std::max(u.ld, a.rows), kReal, vt.data,
               std::max(vt.ld, a.cols), kReal) == 0;
  }

 private:
  cusolverDnHandle_t handle() { return backend_.context().solver(); }

  void reflect(Trans trans, Values reflectors, const double* scales, Values b) {
    const auto call = [&](auto routine, auto... rest) {
      check(routine(handle(), CUBLAS_SIDE_LEFT, trans == Trans::no ? CUBLAS_OP_N : CUBLAS_OP_T,
                    narrow(b.rows), narrow(b.cols), narrow(reflectors.cols), reflectors.data,
                    narrow(reflectors.ld), scales, b.data, narrow(b.ld), rest...));
    };
    int size = 0;
    call(cusolverDnDormqr_bufferSize, &size);
    const Buffer<double> work(backend_, size);
    const Buffer<int> status(backend_, 1);
    call(cusolverDnDormqr, work.data(), size, status.data());
    outcome(status);
  }

  template <typename T>
  Index cholesky_in(cudaDataType type, MatrixView<T> a, Uplo uplo, const Task& meanwhile) {
    const auto factorise = [&](auto... arguments) {
      const cusolverStatus_t status = cusolverDnXpotrf(arguments...);
      meanwhile();
      return status;
    };
    return run(cusolverDnXpotrf_bufferSize, factorise,
               uplo == Uplo::lower ? CUBLAS_FILL_MODE_LOWER : CUBLAS_FILL_MODE_UPPER, a.rows, type,
               a.data, a.ld, type);
  }

  static int narrow(Index n) {
    if (n > INT_MAX)
      fail(Fault::unsupported, "cuSOLVER needs a dimension below 2^31, not ", n, ".");
    return static_cast<int>(n);
  }

  static int outcome(const Buffer<int>& status) {
    const int value = status.to_host()[0];
    if (value < 0) fail(Fault::device, "cuSOLVER refused its argument ", -value, ".");
    return value;
  }

  // Gives the routine the work space that `measure` asks for, and returns its status.
  template <typename Measure, typename Routine, typename... Arguments>
  int run(Measure measure, Routine routine, Arguments... arguments) {
    std::size_t device_bytes = 0;
    std::size_t host_bytes = 0;
    const cusolverStatus_t measured =
        measure(handle(), nullptr, arguments..., &device_bytes, &host_bytes);
    if (measured == CUSOLVER_STATUS_INVALID_VALUE) {
      fail(Fault::unsupported,
           "cuSOLVER refuses a matrix of this size. The CPU back end takes it.");
    }
    check(measured);
    const Buffer<char> device_work(backend_, static_cast<Index>(device_bytes));
    std::vector<char> host_work(host_bytes);
    const Buffer<int> status(backend_, 1);
    check(routine(handle(), nullptr, arguments..., device_work.data(), device_bytes,
                  host_work.data(), host_bytes, status.data()));
    return outcome(status);
  }

  CudaBackend& backend_;
};

}  // namespace

std::unique_ptr<Solver> make_solver(CudaBackend& backend) {
  return std::make_unique<CudaSolver>(backend);
}

}  // namespace gpublas::cuda
