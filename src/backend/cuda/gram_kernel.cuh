// X'WY on FP64 tensor cores, reading X and Y once. Chunks of rows stream through a ring of stages
// in shared memory, as stage[column][row], with the weights as a last column. Floats are widened.
#pragma once

#include <cuda_pipeline_primitives.h>

#include "backend/cuda/gram_plan.h"

namespace gpublas::cuda {

constexpr int kGramThreads = kGramWarps * kWarp;
constexpr int kTileSums = kGramTile * kGramTile;

// Entry (row of data, column) is data[row * row_step + column * column_step].
template <typename T>
struct GramSource {
  const T* data;
  Index row_step;
  Index column_step;
};

template <typename T>
struct GramArguments {
  GramSource<T> x;
  GramSource<T> y;
  GramSource<T> w;
  Index depth;
  int stage_elements;
  const PanelPair* pairs;
  const BlockTask* blocks;
  double* partials;  // [block of the pair][warp][tile column][tile row]
};

// Copies kVector elements without waiting, of which only the first `valid` exist; the rest are
// zeros.
template <int kVector, typename T>
__device__ void copy_async(T* target, const T* source, int valid) {
  const auto address = static_cast<unsigned>(__cvta_generic_to_shared(target));
  const int bytes = valid * static_cast<int>(sizeof(T));
  if constexpr (kVector * sizeof(T) == 16) {
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(address), "l"(source),
                 "r"(bytes)
                 : "memory");
  } else {
    asm volatile("cp.async.ca.shared.global [%0], [%1], %2, %3;" ::"r"(address), "l"(source),
                 "n"(sizeof(T)), "r"(bytes)
                 : "memory");
  }
}

// Fills stages. A line is one step of one column. Threads run along whichever index is adjacent in
// global memory.
template <typename T, int kVector>
class ChunkLoader {
 public:
  __device__ ChunkLoader(const GramArguments<T>& job, const PanelPair& pair)
      : job_(job),
        x_(job.x.data + pair.row * job.x.column_step),
        y_(job.y.data + pair.col * job.y.column_step),
        left_columns_(pair.rows),
        data_columns_(pair.loaded_columns()),
        chunk_rows_(pair.chunk_rows),
        along_rows_(kVector > 1 || job.x.row_step == 1) {
    const int columns = data_columns_ + (job.w.data != nullptr);
    const int steps = chunk_rows_ / kStepRows;
    fast_count_ = along_rows_ ? steps : columns;
    slow_count_ = along_rows_ ? columns : steps;
    const int line = threadIdx.x / kThreadsPerLine;
    fast_ = line % fast_count_;
    slow_ = line / fast_count_;
    fast_step_ = kLines % fast_count_;
    slow_step_ = kLines / fast_count_;
  }

  __device__ void load(Index first_row, T* stage) const {
    const int present = static_cast<int>(min(job_.depth - first_row, Index{chunk_rows_}));
    for (int fast = fast_, slow = slow_; slow < slow_count_;) {
      const int column = along_rows_ ? slow : fast;
      const int row =
          (along_rows_ ? fast : slow) * kStepRows + threadIdx.x % kThreadsPerLine * kVector;
      const int valid = max(0, min(kVector, present - row));
      copy_async<kVector>(stage + column * chunk_rows_ + row,
                          address(first_row + (valid > 0 ? row : 0), column), valid);
      fast += fast_step_;
      slow += slow_step_ + (fast >= fast_count_);
      fast -= fast >= fast_count_ ? fast_count_ : 0;
    }
  }

 private:
  static constexpr int kThreadsPerLine = kStepRows / kVector;
  static constexpr int kLines = kGramThreads / kThreadsPerLine;

  __device__ const T* address(Index row, int column) const {
    const auto step = [](const GramSource<T>& source) { return kVector > 1 ? 1 : source.row_step; };
    if (column < left_columns_) return x_ + row * step(job_.x) + column * job_.x.column_step;
    if (column == data_columns_) return job_.w.data + row * step(job_.w);
    return y_ + row * step(job_.y) + (column - left_columns_) * job_.y.column_step;
  }

  const GramArguments<T>& job_;
  const T* x_;
  const T* y_;
  int left_columns_;
  int data_columns_;
  int chunk_rows_;
  bool along_rows_;
  int fast_count_, slow_count_, fast_, slow_, fast_step_, slow_step_;
};

// One warp's tile. In a product, lane (g, t) = (lane / 4, lane % 4) supplies two rows of data for
// column g. Which two does not matter if both sides agree, so it takes the adjacent 2 t and 2 t
// + 1.
template <typename T>
class TileSums {
 public:
  __device__ TileSums(const PanelPair& pair, const WarpTask& task, bool weighted)
      : products_(task.products) {
    const int g = threadIdx.x % kWarp / 4;
    const int t = threadIdx.x % 4;
    const int right = pair.one_panel ? 0 : pair.rows;
    // Lanes past the last column repeat it; their sums are never read.
#pragma unroll
    for (int k = 0; k < kProductsAcross; ++k) {
      left_[k] = min(task.row + k * kProductCols + g, pair.rows - 1) * pair.chunk_rows + 2 * t;
      right_[k] =
          (right + min(task.col + k * kProductCols + g, pair.cols - 1)) * pair.chunk_rows + 2 * t;
    }
    weights_ = weighted ? pair.loaded_columns() * pair.chunk_rows + 2 * t : -1;
  }

  __device__ bool whole() const { return products_ == kAllProducts; }

  template <bool kWhole>
  __device__ void add_step(const T* step) {
    const int products = kWhole ? kAllProducts : products_;
    double2 right[kProductsAcross];
    const double2 w = weights_ < 0 ? double2{} : fetch(step + weights_);
#pragma unroll
    for (int j = 0; j < kProductsAcross; ++j) {
      if ((products & (1 | 1 << kProductsAcross) << j) == 0) continue;
      right[j] = fetch(step + right_[j]);
      if (weights_ >= 0) right[j] = {right[j].x * w.x, right[j].y * w.y};
    }
#pragma unroll
    for (int i = 0; i < kProductsDown; ++i) {
      const int line = products >> (i * kProductsAcross) & ((1 << kProductsAcross) - 1);
      if (line == 0) continue;
      const double2 top = fetch(step + left_[2 * i]);
      const double2 bottom = fetch(step + left_[2 * i + 1]);
#pragma unroll
      for (int j = 0; j < kProductsAcross; ++j) {
        if (line >> j & 1) multiply(top, bottom, right[j], sums_[i][j]);
      }
    }
  }

  __device__ void store(double* tile) const {
    tile += threadIdx.x % kWarp / 4 + threadIdx.x % 4 * 2 * kGramTile;
#pragma unroll
    for (int i = 0; i < kProductsDown; ++i) {
#pragma unroll
      for (int j = 0; j < kProductsAcross; ++j) {
        if ((products_ >> (i * kProductsAcross + j) & 1) == 0) continue;
#pragma unroll
        for (int k = 0; k < 4; ++k) {
          tile[i * kProductRows + k / 2 * 8 + (j * kProductCols + k % 2) * kGramTile] =
              sums_[i][j][k];
        }
      }
    }
  }

 private:
  static constexpr int kAllProducts = (1 << (kProductsDown * kProductsAcross)) - 1;

  static __device__ double2 fetch(const T* two) {
    const auto values =
        *reinterpret_cast<const std::conditional_t<sizeof(T) == 8, double2, float2>*>(two);
    return {values.x, values.y};
  }

  static __device__ void multiply(double2 top, double2 bottom, double2 right, double (&sums)[4]) {
    asm("mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 "
        "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
        : "+d"(sums[0]), "+d"(sums[1]), "+d"(sums[2]), "+d"(sums[3])
        : "d"(top.x), "d"(bottom.x), "d"(top.y), "d"(bottom.y), "d"(right.x), "d"(right.y));
  }

  int products_;
  int left_[kProductsAcross];
  int right_[kProductsAcross];
  int weights_;
  double sums_[kProductsDown][kProductsAcross][4] = {};
};

template <typename T, int kVector>
__global__ void __launch_bounds__(kGramThreads, 1)
    gram_kernel([[maybe_unused]] const __grid_constant__ GramArguments<T> job) {
#if __CUDA_ARCH__ >= 900
  extern __shared__ __align__(16) char shared[];
  const BlockTask block = job.blocks[blockIdx.x];
  const PanelPair& pair = job.pairs[block.pair];
  const int warp = __shfl_sync(kWholeWarp, threadIdx.x / kWarp, 0);
  const WarpTask task = pair.warps[warp];
  const ChunkLoader<T, kVector> loader(job, pair);
  TileSums<T> tile(pair, task, job.w.data != nullptr);

  const int chunk_rows = pair.chunk_rows;
  const int stride = chunk_rows * pair.blocks;
  const auto stage = [&](int k) {
    return reinterpret_cast<T*>(shared) + k % kGramStages * job.stage_elements;
  };
  Index next_row = Index{block.turn} * chunk_rows;
  const int chunks = static_cast<int>((job.depth - next_row + stride - 1) / stride);
  const auto request = [&](int k) {
    if (k < chunks) loader.load(next_row, stage(k));
    next_row += stride;
    __pipeline_commit();
  };

  for (int k = 0; k < kGramStages - 1; ++k) request(k);
  int row = task.products == 0 ? INT_MAX : task.turn * kStepRows;
  const int leap = task.turns * kStepRows;
  for (int k = 0; k < chunks; ++k, row -= task.products == 0 ? 0 : chunk_rows) {
    __pipeline_wait_prior(kGramStages - 2);
    __syncthreads();  // chunk k has arrived, and all warps have left the stage before it
    request(k + kGramStages - 1);
    if (tile.whole()) {
      for (; row < chunk_rows; row += leap) tile.template add_step<true>(stage(k) + row);
    } else {
      for (; row < chunk_rows; row += leap) tile.template add_step<false>(stage(k) + row);
    }
  }
  tile.store(job.partials + (Index{pair.first_block + block.turn} * kGramWarps + warp) * kTileSums);
#endif
}

}  // namespace gpublas::cuda
