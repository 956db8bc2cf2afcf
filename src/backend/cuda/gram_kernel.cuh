// X'WY on FP64 tensor cores, reading X and Y once. Chunks of rows stream through a ring of stages
// in shared memory, as stage[column][row], with the weights as a last column. Floats are widened.
#pragma once

#include <cuda_pipeline_primitives.h>

#include "backend/cuda/gram_plan.h"

namespace gpublas::cuda {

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
  const T* centres;
  Index depth;
  int stage_elements;
  const PanelPair* pairs;
  const BlockTask* blocks;
  double* partials;  // [block of the pair][warp][tile column][tile row]
};

// Copies kVector elements without waiting, of which only the first `bytes` exist; the rest are
// zeros.
template <int kVector, typename T>
__device__ void copy_async(unsigned target, const T* source, int bytes) {
  if constexpr (kVector * sizeof(T) == 16) {
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;" ::"r"(target), "l"(source),
                 "r"(bytes)
                 : "memory");
  } else {
    asm volatile("cp.async.ca.shared.global [%0], [%1], %2, %3;" ::"r"(target), "l"(source),
                 "n"(sizeof(T)), "r"(bytes)
                 : "memory");
  }
}

// Fills stages. A thread keeps to one row of each chunk and leaps through the columns, so a copy
// costs two additions. Neighbouring threads follow the index that is adjacent in global memory.
template <typename T, int kVector>
class ChunkLoader {
 public:
  __device__ ChunkLoader(const PanelPair& pair, bool along_rows) {
    const int thread = threadIdx.x;
    const int threads_down = pair.chunk_rows / kVector;
    leap_ = kGramThreads / threads_down;
    row_ = along_rows ? thread % threads_down * kVector
                      : thread / (kStepRows * leap_) * kStepRows + thread % kStepRows;
    column_ = along_rows ? thread / threads_down : thread / kStepRows % leap_;
    if (thread >= threads_down * leap_) column_ = INT_MAX;
  }

  __device__ void load(const GramArguments<T>& job, const PanelPair& pair, Index first_row,
                       unsigned stage) const {
    if (column_ == INT_MAX) return;
    const Index row = min(first_row + row_, job.depth);
    const int bytes = static_cast<int>(min(job.depth - row, Index{kVector})) * sizeof(T);
    const int column_bytes = pair.chunk_rows * sizeof(T);
    const unsigned start = stage + row_ * sizeof(T);
    const auto copy = [&](const GramSource<T>& source, int first, int count, int place) {
      const T* from = source.data + (bytes > 0 ? row : 0) * (kVector > 1 ? 1 : source.row_step) +
                      (first + column_) * source.column_step;
      unsigned to = start + (place + column_) * column_bytes;
#pragma unroll 1
      for (int column = column_; column < count; column += leap_) {
        copy_async<kVector>(to, from, bytes);
        from += leap_ * source.column_step;
        to += leap_ * column_bytes;
      }
    };
    copy(job.x, pair.row, pair.rows, 0);
    if (!pair.one_panel) copy(job.y, pair.col, pair.cols, pair.rows);
    if (job.w.data != nullptr) copy(job.w, 0, 1, pair.loaded_columns());
  }

  // Takes the centres from what this thread has loaded, once that has arrived.
  __device__ void centre(const GramArguments<T>& job, const PanelPair& pair, Index first_row,
                         unsigned stage) const {
    struct alignas(kVector * sizeof(T)) Piece {
      T values[kVector];
    };
    const Index present = job.depth - first_row - row_;
    if (column_ == INT_MAX || present <= 0) return;
    T* start = static_cast<T*>(__cvta_shared_to_generic(stage)) + row_;
    const auto subtract = [&](int first, int count, int place) {
#pragma unroll 1
      for (int column = column_; column < count; column += leap_) {
        const T centre = __ldg(job.centres + first + column);
        Piece& stored = *reinterpret_cast<Piece*>(start + (place + column) * pair.chunk_rows);
        Piece piece = stored;
#pragma unroll
        for (int k = 0; k < kVector; ++k) piece.values[k] -= k < present ? centre : 0;
        stored = piece;
      }
    };
    subtract(pair.row, pair.rows, 0);
    if (!pair.one_panel) subtract(pair.col, pair.cols, pair.rows);
  }

 private:
  int row_;
  int column_;
  int leap_;
};

// One warp's tile. In a product, lane (g, t) = (lane / 4, lane % 4) supplies two rows of data for
// column g. Which two does not matter if both sides agree, so it takes the adjacent 2 t and 2 t
// + 1. Lanes past a panel's last column repeat it; their sums are never used.
template <typename T>
class TileSums {
 public:
  __device__ TileSums(const PanelPair& pair, const WarpTask& task, bool weighted)
      : shape_(shape_code(task.upper, task.lower)),
        row_(task.turn * kStepRows),
        leap_(task.turns * kStepRows),
        weighted_(weighted) {
    const int g = threadIdx.x % kWarp / 4;
    const int t = threadIdx.x % 4;
    const auto offset = [&](int column) { return (column * pair.chunk_rows + 2 * t) * sizeof(T); };
    const int right = pair.one_panel ? 0 : pair.rows;
#pragma unroll
    for (int k = 0; k < kProductsAcross; ++k) {
      left_[k] = offset(min(task.row + k * kProductCols + g, pair.rows - 1));
      right_[k] = offset(right + min(task.col + k * kProductCols + g, pair.cols - 1));
    }
    weights_ = offset(pair.loaded_columns());
  }

  // A product that is only predicated off still takes the tensor core's time, so each shape has a
  // loop of its own.
  __device__ void add_chunk(unsigned stage, int rows) {
    switch (shape_) {
      case shape_code(4, 4):
        return add_steps<4, 4>(stage, rows);
      case shape_code(2, 4):
        return add_steps<2, 4>(stage, rows);
      case shape_code(3, 3):
        return add_steps<3, 3>(stage, rows);
      case shape_code(2, 3):
        return add_steps<2, 3>(stage, rows);
      case shape_code(2, 2):
        return add_steps<2, 2>(stage, rows);
      case shape_code(1, 1):
        return add_steps<1, 1>(stage, rows);
      case shape_code(4, 0):
        return add_steps<4, 0>(stage, rows);
      case shape_code(3, 0):
        return add_steps<3, 0>(stage, rows);
      case shape_code(2, 0):
        return add_steps<2, 0>(stage, rows);
      case shape_code(1, 0):
        return add_steps<1, 0>(stage, rows);
    }
  }

  __device__ void store(double* tile) const {
    tile += threadIdx.x % kWarp / 4 + threadIdx.x % 4 * 2 * kGramTile;
#pragma unroll
    for (int i = 0; i < 2; ++i) {
#pragma unroll
      for (int j = 0; j < kProductsAcross; ++j) {
        if (j >= (i == 0 ? shape_ / kShapeBase : shape_ % kShapeBase)) continue;
#pragma unroll
        for (int k = 0; k < 4; ++k) {
          tile[i * kProductRows + k / 2 * 8 + (j * kProductCols + k % 2) * kGramTile] =
              sums_[i][j][k];
        }
      }
    }
  }

 private:
  static constexpr int kShapeBase = kProductsAcross + 1;
  static constexpr GPUBLAS_HD int shape_code(int upper, int lower) {
    return upper * kShapeBase + lower;
  }

  // The left side takes the weights, because the products also put its registers in order.
  // They are kept together, since they wait for the same pipeline as the tensor-core products.
  template <int kUpper, int kLower>
  __device__ void add_steps(unsigned stage, int rows) {
    constexpr int kAcross = kUpper > kLower ? kUpper : kLower;
#pragma unroll 1
    for (; row_ < rows; row_ += leap_) {
      const unsigned step = stage + row_ * sizeof(T);
      const double2 w = weighted_ ? fetch(step + weights_) : double2{1, 1};
      double left[2][4];
#pragma unroll
      for (int i = 0; i < (kLower > 0 ? 2 : 1); ++i) {
        const double2 top = fetch(step + left_[2 * i]);
        const double2 bottom = fetch(step + left_[2 * i + 1]);
        left[i][0] = top.x;
        left[i][1] = bottom.x;
        left[i][2] = top.y;
        left[i][3] = bottom.y;
        asm volatile(
            "mul.f64 %0, %0, %4; mul.f64 %1, %1, %4; mul.f64 %2, %2, %5; mul.f64 %3, %3, %5;"
            : "+d"(left[i][0]), "+d"(left[i][1]), "+d"(left[i][2]), "+d"(left[i][3])
            : "d"(w.x), "d"(w.y));
      }
#pragma unroll
      for (int j = 0; j < kAcross; ++j) {
        const double2 right = fetch(step + right_[j]);
        if (j < kUpper) multiply(left[0], right, sums_[0][j]);
        if (j < kLower) multiply(left[1], right, sums_[1][j]);
      }
    }
    row_ -= rows;
  }

  static __device__ double2 fetch(unsigned address) {
    const auto values = *static_cast<const std::conditional_t<sizeof(T) == 8, double2, float2>*>(
        __cvta_shared_to_generic(address));
    return {values.x, values.y};
  }

  static __device__ void multiply(const double (&left)[4], double2 right, double (&sums)[4]) {
    asm("mma.sync.aligned.m16n8k8.row.col.f64.f64.f64.f64 "
        "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
        : "+d"(sums[0]), "+d"(sums[1]), "+d"(sums[2]), "+d"(sums[3])
        : "d"(left[0]), "d"(left[1]), "d"(left[2]), "d"(left[3]), "d"(right.x), "d"(right.y));
  }

  int shape_;
  int row_;
  int leap_;
  bool weighted_;
  int left_[kProductsAcross];
  int right_[kProductsAcross];
  int weights_;
  double sums_[2][kProductsAcross][4] = {};
};

template <typename T, int kVector>
__global__ void __launch_bounds__(kGramThreads, 1)
    gram_kernel([[maybe_unused]] const __grid_constant__ GramArguments<T> job) {
#if __CUDA_ARCH__ >= 900
  extern __shared__ __align__(16) char shared[];
  const BlockTask block = job.blocks[blockIdx.x];
  const PanelPair pair = job.pairs[block.pair];
  const int warp = __shfl_sync(kWholeWarp, threadIdx.x / kWarp, 0);
  const ChunkLoader<T, kVector> loader(pair, job.x.row_step == 1);
  TileSums<T> tile(pair, job.pairs[block.pair].warps[warp], job.w.data != nullptr);

  const int stride = pair.chunk_rows * pair.blocks;
  const int first_row = block.turn * pair.chunk_rows;
  const int chunks = static_cast<int>((job.depth - first_row + stride - 1) / stride);
  const unsigned ring = __cvta_generic_to_shared(shared);
  // The shuffle keeps the compiler from working the address out again in every step.
  const auto stage = [&](unsigned k) {
    return __shfl_sync(kWholeWarp,
                       ring + k % kGramStages * job.stage_elements * unsigned{sizeof(T)}, 0);
  };
  const auto request = [&](int k) {
    if (k < chunks) loader.load(job, pair, first_row + Index{k} * stride, stage(k));
    __pipeline_commit();
  };

  for (int k = 0; k < kGramStages - 1; ++k) request(k);
  // Half of each scheduler's warps load while the others multiply.
  const bool loads_first = warp / kWarpSchedulers % 2 == 1;
  for (int k = 0; k < chunks; ++k) {
    __pipeline_wait_prior(kGramStages - 2);
    if (job.centres != nullptr) loader.centre(job, pair, first_row + Index{k} * stride, stage(k));
    __syncthreads();  // chunk k has arrived, and all warps have left the stage before it
    if (loads_first) request(k + kGramStages - 1);
    tile.add_chunk(stage(k), pair.chunk_rows);
    if (!loads_first) request(k + kGramStages - 1);
  }
  tile.store(job.partials + (Index{pair.first_block + block.turn} * kGramWarps + warp) * kTileSums);
#endif
}

}  // namespace gpublas::cuda
