// The device's launcher for kernels that come in halves: a thread starts several loads, then
// stores.
#pragma once

#include "backend/cuda/context.h"
#include "kernels/matrix.h"
#include "kernels/team.h"

namespace gpublas::cuda {

constexpr int kBlockElements = kBlockThreads * kernels::kInFlight;

// Runs the kernel at place(k) for each k below kInFlight, or at those before the first that is
// outside.
template <typename Kernel, typename Place>
__device__ void run_halves(const Kernel& kernel, Index rows, Index cols, Place place) {
  const auto inside = [&](int k) { return place(k).x < rows && place(k).y < cols; };
  if (inside(kernels::kInFlight - 1)) {
    decltype(kernel.load(0, 0)) loaded[kernels::kInFlight];
#pragma unroll
    for (int k = 0; k < kernels::kInFlight; ++k) loaded[k] = kernel.load(place(k).x, place(k).y);
#pragma unroll
    for (int k = 0; k < kernels::kInFlight; ++k) kernel.store(place(k).x, place(k).y, loaded[k]);
    return;
  }
#pragma unroll 1
  for (int k = 0; inside(k); ++k) kernels::run(kernel, place(k).x, place(k).y);
}

template <typename Kernel>
__device__ void run_piece(const Kernel& kernel, Index rows, Index piece, Index j) {
  const Index first = piece * kBlockElements + threadIdx.x;
  run_halves(kernel, rows, j + 1, [=](int k) { return longlong2{first + k * kBlockThreads, j}; });
}

template <typename Kernel>
__global__ void __launch_bounds__(kBlockThreads)
    one_column_kernel(const Kernel kernel, Index rows) {
  run_piece(kernel, rows, blockIdx.x, 0);
}

// A block keeps to one column, whose own arithmetic is then shared. Very tall columns are walked
// side by side, so that a vector which they share is read once.
template <typename Kernel>
__global__ void __launch_bounds__(kBlockThreads)
    within_column_kernel(const Kernel kernel, Index rows, unsigned cols, unsigned pieces) {
  const bool abreast = rows >= kTallRows;
  const unsigned slow = blockIdx.x / (abreast ? cols : pieces);
  const unsigned fast = blockIdx.x - slow * (abreast ? cols : pieces);
  run_piece(kernel, rows, abreast ? slow : fast, abreast ? fast : slow);
}

// Each of a thread's elements lies `down` and `across` from the one before.
template <typename Kernel>
__global__ void __launch_bounds__(kBlockThreads)
    across_columns_kernel(const Kernel kernel, int rows, Index cols, int down, int across) {
  const Index first = Index{blockIdx.x} * kBlockElements + threadIdx.x;
  const Index j = first / rows;
  const int i = static_cast<int>(first - j * rows);
  run_halves(kernel, rows, cols, [=](int k) {
    int row = i;
    int passed = 0;
    for (; k > 0; --k) {
      row += down;
      passed += across + (row >= rows);
      row -= row >= rows ? rows : 0;
    }
    return longlong2{row, j + passed};
  });
}

template <typename Kernel>
void launch_column(const Context& context, Index rows, const Kernel& kernel) {
  one_column_kernel<<<ceil_div(rows, kBlockElements), kBlockThreads, 0, context.stream()>>>(kernel,
                                                                                            rows);
  check(cudaGetLastError());
}

template <typename Kernel>
void launch_halves(const Context& context, Index rows, Index cols, const Kernel& kernel) {
  if (cols == 1) return launch_column(context, rows, kernel);
  if (rows >= kLongColumn) {
    const Index pieces = ceil_div(rows, kBlockElements);
    within_column_kernel<<<pieces * cols, kBlockThreads, 0, context.stream()>>>(kernel, rows, cols,
                                                                                pieces);
  } else {
    across_columns_kernel<<<ceil_div(rows * cols, kBlockElements), kBlockThreads, 0,
                            context.stream()>>>(kernel, rows, cols, kBlockThreads % rows,
                                                kBlockThreads / rows);
  }
  check(cudaGetLastError());
}

}  // namespace gpublas::cuda
