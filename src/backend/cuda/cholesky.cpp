#include "backend/cuda/backend.h"
#include "core/buffer.h"
#include "kernels/catalogue.h"

namespace gpublas::cuda {

bool CudaBackend::cholesky(MatrixView<double> a) {
  std::size_t device_bytes = 0;
  std::size_t host_bytes = 0;
  check(cusolverDnXpotrf_bufferSize(context_.solver(), nullptr, CUBLAS_FILL_MODE_LOWER, a.rows,
                                    CUDA_R_64F, a.data, a.ld, CUDA_R_64F, &device_bytes,
                                    &host_bytes));
  const Buffer<char> device_work(*this, static_cast<Index>(device_bytes));
  std::vector<char> host_work(host_bytes);
  const Buffer<int> status(*this, 1);
  check(cusolverDnXpotrf(context_.solver(), nullptr, CUBLAS_FILL_MODE_LOWER, a.rows, CUDA_R_64F,
                         a.data, a.ld, CUDA_R_64F, device_work.data(), device_bytes,
                         host_work.data(), host_bytes, status.data()));
  return status.to_host()[0] == 0;
}

// Three times the arithmetic of cuSOLVER 12's potri, but all of it in large products.
void CudaBackend::invert_cholesky(MatrixView<double> factor) {
  const Index n = factor.rows;
  const Matrix<double> work(*this, n, n);
  const MatrixView<double> root = work.view();
  for_each(n, n, kernels::Fill<double>{root, 0});
  for_each(1, n, kernels::Fill<double>{as_row(root.diagonal()), 1});
  blas<double>().trsm(Side::left, Uplo::lower, Trans::no, Diag::stored, 1, factor, root);
  blas<double>().syrk(Uplo::lower, Trans::yes, 1, root, 0, factor);
}

}  // namespace gpublas::cuda
