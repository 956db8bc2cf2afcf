// The device's launcher for kernels that are bound by memory. A thread takes several elements, and
// starts all their loads before any store.
#pragma once

#include <climits>

#include "backend/cuda/context.h"
#include "backend/cuda/policy.h"

namespace gpublas::cuda {

// A thread's elements, which lie a block's threads apart. Unless it wraps, it keeps to one column.
template <int kMost, bool kWraps>
struct Walk {
  static constexpr int kLength = kMost;

  Index i;
  Index j;
  int reach;  // elements from its first to the end of the matrix, or else of the column
  int rows;
  int down;  // the step to its next element
  int across;

  // Calls action(k, place) for its k-th element, whose place is
  // origin + row * by_row + column * by_column.
  template <typename Place, typename Action>
  __device__ void visit(Place origin, Index by_row, Index by_column, Action action) const {
    const Index step = kWraps ? down * by_row + across * by_column : kBlockThreads * by_row;
    const Index leap = step + by_column - rows * by_row;
    Place place = origin + (i * by_row + j * by_column);
    int row = i;
#pragma unroll
    for (int k = 0; k < kLength; ++k) {
      if (k * kBlockThreads < reach) action(k, place);
      const bool wraps = kWraps && (row += down) >= rows;
      if (wraps) row -= rows;
      place += wraps ? leap : step;
    }
  }

  // Calls action(k, row, column).
  template <typename Action>
  __device__ void visit(Action action) const {
    Index own_rows[kLength];
    visit(Index{0}, 1, 0, [&](int k, Index row) { own_rows[k] = row; });
    visit(Index{0}, 0, 1, [&](int k, Index column) { action(k, own_rows[k], column); });
  }
};

__device__ inline int capped(Index count) { return count < INT_MAX ? count : INT_MAX; }

// A block takes a piece of one column. Very tall columns are walked `abreast`, so that a vector
// which they share is read once. `period` counts the columns if so, and otherwise the pieces of
// one.
template <int kLength, typename Kernel>
__global__ void __launch_bounds__(kBlockThreads)
    within_column_kernel(const Kernel kernel, Index rows, bool abreast, unsigned period) {
  const unsigned slow = period == 1 ? blockIdx.x : blockIdx.x / period;
  const unsigned fast = blockIdx.x - slow * period;
  const Index i = Index{abreast ? slow : fast} * kLength * kBlockThreads + threadIdx.x;
  kernel(Walk<kLength, false>{i, abreast ? fast : slow, capped(rows - i)});
}

template <int kLength, typename Kernel>
__global__ void __launch_bounds__(kBlockThreads)
    across_columns_kernel(const Kernel kernel, int rows, Index count, int down, int across) {
  const Index first = Index{blockIdx.x} * kLength * kBlockThreads + threadIdx.x;
  const Index j = first / rows;
  kernel(Walk<kLength, true>{first - j * rows, j, capped(count - first), rows, down, across});
}

// Calls kernel(walk) for walks of this length that cover the matrix.
template <int kLength, typename Kernel>
void launch_walks(const Context& context, Index rows, Index cols, const Kernel& kernel) {
  constexpr Index kBlockElements = kLength * kBlockThreads;
  if (cols == 1 || rows >= kLongColumnPieces * kBlockElements) {
    const Index pieces = ceil_div(rows, kBlockElements);
    const bool abreast = cols == 1 || rows >= kTallRows;
    within_column_kernel<kLength><<<pieces * cols, kBlockThreads, 0, context.stream()>>>(
        kernel, rows, abreast, abreast ? cols : pieces);
  } else {
    across_columns_kernel<kLength>
        <<<ceil_div(rows * cols, kBlockElements), kBlockThreads, 0, context.stream()>>>(
            kernel, rows, rows * cols, kBlockThreads % rows, kBlockThreads / rows);
  }
  check(cudaGetLastError());
}

}  // namespace gpublas::cuda
