// Adjacent lanes of a warp, as a team of kernels/team.h.
#pragma once

#include "backend/cuda/policy.h"

namespace gpublas::cuda {

struct Lanes {
  int rank;
  int size;
  double* scratch;
  unsigned mask;

  __device__ Lanes(int members, double* space)
      : rank(threadIdx.x & (members - 1)),
        size(members),
        scratch(space),
        mask(members == kWarp ? kWholeWarp
                              : kWholeWarp >> (kWarp - members) << (threadIdx.x % kWarp - rank)) {}

  // Among the teams of its block.
  __device__ unsigned number() const { return threadIdx.x >> (__ffs(size) - 1); }

  __device__ void wait() const { __syncwarp(mask); }

  template <typename T, typename Combine>
  __device__ T total(T value, Combine combine) const {
    for (int step = 1; step < size; step *= 2) {
      value = combine(value, __shfl_xor_sync(mask, value, step, size));
    }
    return value;
  }

  template <typename T, typename Combine>
  __device__ T running(T value, Combine combine) const {
#pragma unroll
    for (int step = 1; step < kWarp; step *= 2) {
      const T earlier = __shfl_up_sync(mask, value, step, size);
      if (rank >= step) value = combine(earlier, value);
    }
    return value;
  }

  __device__ bool arrives_last(unsigned* counter, Index teams) const {
    const unsigned before_last = teams - 1;
    bool is_last = false;
    if (rank == 0) {
      __threadfence();
      is_last = atomicInc(counter, before_last) == before_last;
    }
    if (!__any_sync(mask, is_last)) return false;
    __threadfence();
    return true;
  }

  template <typename T>
  __device__ T last(T value) const {
    return __shfl_sync(mask, value, size - 1, size);
  }
};

}  // namespace gpublas::cuda
