// The device's launcher for kernels that come in halves: a thread starts several loads, then
// stores.
#pragma once

#include <climits>

#include "backend/cuda/context.h"
#include "kernels/matrix.h"
#include "kernels/team.h"

namespace gpublas::cuda {

constexpr int kBlockElements = kBlockThreads * kernels::kInFlight;

struct Walk {
  Index rows;
  Index cols;
  int down;  // from one of a thread's elements to the next
  int across;
  unsigned turns;  // consecutive blocks start this share of the matrix apart
};

template <bool kOneColumn, typename Kernel>
__global__ void __launch_bounds__(kBlockThreads)
    halves_kernel(const Kernel kernel, const Walk walk) {
  const unsigned turns = kOneColumn ? 1 : walk.turns;
  const unsigned block =
      turns == 1 ? blockIdx.x : blockIdx.x % turns * (gridDim.x / turns) + blockIdx.x / turns;
  const Index first = Index{block} * kBlockElements + threadIdx.x;
  Index j[kernels::kInFlight] = {kOneColumn ? 0 : first / walk.rows};
  Index i[kernels::kInFlight] = {first - j[0] * walk.rows};
#pragma unroll
  for (int k = 1; k < kernels::kInFlight; ++k) {
    const Index row = i[k - 1] + (kOneColumn ? kBlockThreads : walk.down);
    const bool wraps = !kOneColumn && row >= walk.rows;
    i[k] = wraps ? row - walk.rows : row;
    j[k] = kOneColumn ? 0 : j[k - 1] + walk.across + wraps;
  }
  const auto inside = [&](int k) { return kOneColumn ? i[k] < walk.rows : j[k] < walk.cols; };
  if (inside(kernels::kInFlight - 1)) {
    decltype(kernel.load(0, 0)) loaded[kernels::kInFlight];
#pragma unroll
    for (int k = 0; k < kernels::kInFlight; ++k) loaded[k] = kernel.load(i[k], j[k]);
#pragma unroll
    for (int k = 0; k < kernels::kInFlight; ++k) kernel.store(i[k], j[k], loaded[k]);
    return;
  }
#pragma unroll 1
  for (Index k = first; k < first + kBlockElements && k < walk.rows * walk.cols;
       k += kBlockThreads) {
    const Index column = kOneColumn ? 0 : k / walk.rows;
    kernels::run(kernel, k - column * walk.rows, column);
  }
}

// Tall columns are walked side by side, so that a vector which they share is read once.
template <bool kOneColumn, typename Kernel>
void launch_halves(const Context& context, Index rows, Index cols, const Kernel& kernel) {
  const Index turns = rows >= kTallRows ? cols : 1;
  const Walk walk{rows, cols, static_cast<int>(kBlockThreads % rows),
                  static_cast<int>(kBlockThreads / rows), static_cast<unsigned>(turns)};
  const auto blocks = static_cast<unsigned>(ceil_div(rows * cols, kBlockElements * turns) * turns);
  halves_kernel<kOneColumn><<<blocks, kBlockThreads, 0, context.stream()>>>(kernel, walk);
  check(cudaGetLastError());
}

}  // namespace gpublas::cuda
