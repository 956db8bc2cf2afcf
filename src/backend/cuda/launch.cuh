// The device's element-wise launcher.
#pragma once

#include <algorithm>
#include <climits>

#include "backend/cuda/context.h"
#include "backend/cuda/policy.h"
#include "kernels/matrix.h"

namespace gpublas::cuda {

// The first of each `team` of adjacent lanes gets their sum. The whole warp must take part.
template <typename T>
__device__ T sum_down(T sum, int team) {
  for (int step = team / 2; step > 0; step /= 2) sum += __shfl_down_sync(kWholeWarp, sum, step);
  return sum;
}

template <typename Kernel>
__global__ void __launch_bounds__(kBlockThreads)
    for_each_kernel(const Kernel kernel, Index rows, Index count) {
  const Index k = Index{blockIdx.x} * kBlockThreads + threadIdx.x;
  if (k >= count) return;
  // A 64-bit division would cost more than most kernels' own work.
  const Index j =
      count <= UINT_MAX ? Index{static_cast<unsigned>(k) / static_cast<unsigned>(rows)} : k / rows;
  kernels::run(kernel, k - j * rows, j);
}

// Calls kernel(i, j) for all i < rows and j < cols.
template <typename Kernel>
void launch(const Context& context, Index rows, Index cols, const Kernel& kernel) {
  const Index count = rows * cols;
  if (count == 0) return;
  const auto blocks = static_cast<unsigned>(ceil_div(count, kBlockThreads));
  for_each_kernel<<<blocks, kBlockThreads, 0, context.stream()>>>(kernel, rows, count);
  check(cudaGetLastError());
}

}  // namespace gpublas::cuda
