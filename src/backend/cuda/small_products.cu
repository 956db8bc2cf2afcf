#include "backend/cuda/small_products.h"

namespace gpublas::cuda {
namespace {

template <typename T>
__device__ void compute_entry(const SmallProduct& job, int i, int j) {
  const T* a = static_cast<const T*>(job.a.data) + i * job.a.down;
  const T* b = static_cast<const T*>(job.b.data) + j * job.b.across;
  T sum = 0;
#pragma unroll 8
  for (int k = 0; k < job.depth; ++k) sum += a[k * job.a.across] * b[k * job.b.down];
  T& c = static_cast<T*>(job.c.data)[i + j * job.c.across];
  c = T(job.alpha) * sum + (job.beta == 0 ? 0 : T(job.beta) * c);
}

__global__ void __launch_bounds__(kSmallProductSide* kSmallProductSide)
    run_in_order(const __grid_constant__ SmallProducts batch) {
  for (int n = 0; n < batch.count; ++n) {
    const SmallProduct& job = batch.jobs[n];
    const int i = threadIdx.x % job.rows;
    const int j = threadIdx.x / job.rows;
    if (j < job.cols)
      (job.single ? compute_entry<float>(job, i, j) : compute_entry<double>(job, i, j));
    __syncthreads();  // the next product may read this one
  }
}

}  // namespace

cudaError_t SmallProducts::launch(cudaStream_t stream) {
  run_in_order<<<1, kSmallProductSide * kSmallProductSide, 0, stream>>>(*this);
  count = 0;
  return cudaGetLastError();
}

}  // namespace gpublas::cuda
