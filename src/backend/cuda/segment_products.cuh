// Sums w * left * right' over each slot of an ordering, in registers.
#pragma once

#include "backend/cuda/policy.h"

namespace gpublas::cuda {

struct SegmentJob {
  MatrixView<const double> left;   // at most kSlabWidth values by all rows
  MatrixView<const double> right;  // blockIdx.y picks a slab of its values
  const double* weights;
  const int* rows;
  const int* slots;
  int span;
  int right_needed;  // a term with itself needs only the lower triangle
  double* partials;  // [slot][left value][right value]
};

// The warp copies its 32 rows' values to shared memory. Adjacent lanes read adjacent values.
template <int kWidth>
__device__ void stage_rows(MatrixView<const double> values, int row, double weight,
                           double* staged) {
  const int lane = threadIdx.x % kWarp;
#pragma unroll
  for (int k = 0; k < kWidth; ++k) {
    const int element = k * kWarp + lane;
    const int source = __shfl_sync(kWholeWarp, row, element / kWidth);
    const double factor = __shfl_sync(kWholeWarp, weight, element / kWidth);
    const int v = element % kWidth;
    staged[element] = source >= 0 && v < values.rows ? factor * __ldg(&values(v, source)) : 0;
  }
}

// One warp takes one span. Each lane owns a kTall x kWide piece of the kLeft x kRight product.
template <int kLeft, int kRight>
__global__ void __launch_bounds__(kSegmentWarps* kWarp) segment_kernel(const SegmentJob job) {
  constexpr int kTall = kLeft * kRight > kWarp ? 2 : 1;
  constexpr int kWide = kLeft * kRight > 2 * kWarp ? kLeft * kRight / (2 * kWarp) : 1;
  __shared__ __align__(16) double staged_left[kSegmentWarps][kWarp * kLeft];
  __shared__ __align__(16) double staged_right[kSegmentWarps][kWarp * kRight];

  const int lane = threadIdx.x % kWarp;
  const int warp = threadIdx.x / kWarp;
  const int first = (blockIdx.x * kSegmentWarps + warp) * job.span;
  const int end = min(first + job.span, static_cast<int>(job.left.cols));
  if (first >= end) return;

  const int slab = blockIdx.y * kRight;
  const MatrixView<const double> right = job.right.row_range(slab, job.right.rows - slab);
  const int piece = lane % (kLeft * kRight / (kTall * kWide));
  const int a = piece / (kRight / kWide) * kTall;
  const int b = piece % (kRight / kWide) * kWide;

  double sums[kTall][kWide] = {};
  int slot = job.slots[first];
  const auto add_row = [&](int r) {
#pragma unroll
    for (int i = 0; i < kTall; ++i) {
#pragma unroll
      for (int j = 0; j < kWide; ++j) {
        sums[i][j] += staged_left[warp][r * kLeft + a + i] * staged_right[warp][r * kRight + b + j];
      }
    }
  };
  const auto close_slot = [&] {
    double* out = job.partials + (slot * job.left.rows + a) * job.right.rows + slab + b;
#pragma unroll
    for (int i = 0; i < kTall; ++i) {
#pragma unroll
      for (int j = 0; j < kWide; ++j) {
        if (piece == lane && a + i < job.left.rows && b + j < right.rows) {
          out[i * job.right.rows + j] = sums[i][j];
        }
        sums[i][j] = 0;
      }
    }
    ++slot;
  };

  for (int start = first; start < end; start += kWarp) {
    const int position = start + lane;
    const int row = position < end ? job.rows[position] : -1;
    const bool opens =
        row >= 0 && position > first && job.slots[position] != job.slots[position - 1];
    const unsigned openings = __ballot_sync(kWholeWarp, opens);
    stage_rows<kLeft>(job.left, row, row >= 0 ? job.weights[row] : 0, staged_left[warp]);
    stage_rows<kRight>(right, row, 1, staged_right[warp]);
    __syncwarp();
    if (openings == 0) {
#pragma unroll
      for (int r = 0; r < kWarp; ++r) add_row(r);
    } else {
      for (int r = 0; r < kWarp; ++r) {
        if (openings >> r & 1) close_slot();
        add_row(r);
      }
    }
    __syncwarp();
  }
  close_slot();
}

}  // namespace gpublas::cuda
