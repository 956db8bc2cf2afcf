// The loops around a translated R function, which NVRTC compiles. A Function has load(operands, i),
// and value() of what that returns.
#pragma once

#include "functions.h"

namespace gpublas::fused {

constexpr int kThreads = 256;
// Elements that a thread requests before it uses the first.
constexpr int kTaken = 4;

// A number, or the address and length of a vector.
struct Operand {
  const void* data;
  Index size;
  double number;
};

#ifdef __CUDACC_RTC__
// Calls action(i, value) for this thread's share.
template <typename Function, typename Action>
__device__ void for_share(const Operand* operands, Index count, Action action) {
  for (Index first = Index{blockIdx.x} * kTaken * kThreads + threadIdx.x; first < count;
       first += Index{gridDim.x} * kTaken * kThreads) {
    if (first + (kTaken - 1) * kThreads >= count) {
#pragma unroll 1
      for (Index i = first; i < count; i += kThreads) {
        action(i, Function::value(Function::load(operands, i)));
      }
      return;
    }
    typename Function::Loaded loaded[kTaken];
#pragma unroll
    for (int k = 0; k < kTaken; ++k) loaded[k] = Function::load(operands, first + k * kThreads);
#pragma unroll
    for (int k = 0; k < kTaken; ++k) action(first + k * kThreads, Function::value(loaded[k]));
  }
}

template <typename Function, typename T>
__device__ void map(const Operand* operands, Index count, T* result) {
  for_share<Function>(operands, count,
                      [=](Index i, double value) { result[i] = kernels::convert<T>(value); });
}

// Leaves one total for each block.
template <typename Function>
__device__ void reduce(const Operand* operands, Index count, double* totals, kernels::Cheap combine,
                       double total) {
  for_share<Function>(operands, count,
                      [&](Index, double value) { total = kernels::apply(combine, total, value); });
  __shared__ double shared[kThreads];
  shared[threadIdx.x] = total;
  for (int half = kThreads / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x >= half) continue;
    shared[threadIdx.x] = total = kernels::apply(combine, total, shared[threadIdx.x + half]);
  }
  if (threadIdx.x == 0) totals[blockIdx.x] = total;
}
#endif

}  // namespace gpublas::fused
