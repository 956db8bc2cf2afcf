#include "backend/cuda/launch.cuh"
#include "backend/cuda/structured.h"
#include "core/buffer.h"
#include "kernels/structured.h"

namespace gpublas::cuda {
namespace {

// A block makes 32 elements of y. For a x its lanes are rows and its warps share out the columns;
// for a' x each warp runs down columns. Both read adjacent elements.
template <typename T>
__global__ void __launch_bounds__(kStructuredWarps* kWarp)
    product_kernel(const StructuredProduct<T> job) {
  __shared__ T by_rows[kStructuredWarps][kWarp];
  __shared__ T by_columns[kWarp];
  const int lane = threadIdx.x % kWarp;
  const int warp = threadIdx.x / kWarp;
  const Index first = Index{blockIdx.x} * kWarp;
  const Structured<const T>& a = job.a;
  const bool unit = job.diag == Diag::unit;

  T sum = 0;
  if (job.trans == Trans::no) {
    const Index end = std::min(a.cols, first + kWarp + a.above);
#pragma unroll 8
    for (Index j = std::max<Index>(0, first - a.below) + warp; j < end; j += kStructuredWarps) {
      const auto part = kernels::column(a, j);
      const Index i = first + lane;
      if (part.has(i) && !(unit && i == j)) sum += part.values[i] * job.x[j];
    }
  }
  by_rows[warp][lane] = sum;

  for (int k = warp; k < kWarp; k += kStructuredWarps) {
    const Index j = first + k;
    sum = 0;
    if ((job.trans == Trans::yes || job.symmetric) && j < job.y.size) {
      const auto part = unit || job.symmetric ? kernels::off_diagonal(a, j) : kernels::column(a, j);
#pragma unroll 8
      for (Index i = part.first + lane; i < part.end; i += kWarp) sum += part.values[i] * job.x[i];
    }
    sum = sum_down(sum, kWarp);
    if (lane == 0) by_columns[k] = sum;
  }
  __syncthreads();

  const Index i = first + lane;
  if (warp > 0 || i >= job.y.size) return;
  sum = by_columns[lane] + (unit ? job.x[i] : 0);
  for (int k = 0; k < kStructuredWarps; ++k) sum += by_rows[k][lane];
  job.y[i] = job.alpha * sum + (job.beta == 0 ? 0 : job.beta * job.y[i]);
}

template <typename T>
struct UpdatePacked {
  T alpha;
  VectorView<const T> x;
  VectorView<const T> y;
  Structured<T> a;

  __device__ void operator()(Index i, Index j) const {
    const auto part = kernels::column(a, j);
    if (!part.has(i)) return;
    part.values[i] += alpha * (y.data == nullptr ? x[i] * x[j] : x[i] * y[j] + y[i] * x[j]);
  }
};

}  // namespace

template <typename T>
bool multiply_structured(CudaBackend& backend, const StructuredProduct<T>& job) {
  if (kernels::height(job.a) < kWarp) return false;
  product_kernel<<<ceil_div(job.y.size, kWarp), kStructuredWarps * kWarp, 0,
                   backend.context().stream()>>>(job);
  check(cudaGetLastError());
  return true;
}

template <typename T>
bool multiply_triangle(CudaBackend& backend, Trans trans, Diag diag, Structured<const T> a,
                       VectorView<T> x) {
  if (kernels::height(a) < kWarp) return false;
  const Buffer<T> before(backend, x.size);
  backend.blas<T>().copy(x, before.view());
  return multiply_structured<T>(backend, {trans, false, diag, 1, a, before.view(), 0, x});
}

template <typename T>
void update_packed(CudaBackend& backend, T alpha, VectorView<const T> x, VectorView<const T> y,
                   Structured<T> a) {
  launch(backend.context(), a.rows, a.cols, UpdatePacked<T>{alpha, x, y, a});
}

#define INSTANTIATE(T)                                                                            \
  template bool multiply_structured(CudaBackend&, const StructuredProduct<T>&);                   \
  template bool multiply_triangle(CudaBackend&, Trans, Diag, Structured<const T>, VectorView<T>); \
  template void update_packed(CudaBackend&, T, VectorView<const T>, VectorView<const T>,          \
                              Structured<T>)

INSTANTIATE(double);
INSTANTIATE(float);

}  // namespace gpublas::cuda
