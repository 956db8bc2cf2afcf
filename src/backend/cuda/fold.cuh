// The device's reduction launcher.
#pragma once

#include <algorithm>
#include <cub/block/block_reduce.cuh>

#include "backend/cuda/backend.h"
#include "backend/cuda/policy.h"
#include "core/buffer.h"

namespace gpublas::cuda {

template <typename Kernel, typename Value, typename Combine>
__global__ void __launch_bounds__(kBlockThreads)
    fold_kernel(const Kernel kernel, Index count, Value part, Combine combine, Value* parts) {
  using BlockReduce = cub::BlockReduce<Value, kBlockThreads>;
  __shared__ typename BlockReduce::TempStorage scratch;
  const Index step = Index{gridDim.x} * kBlockThreads;
  for (Index i = Index{blockIdx.x} * kBlockThreads + threadIdx.x; i < count; i += step) {
    part = combine(part, kernel(i));
  }
  part = BlockReduce(scratch).Reduce(part, combine);
  if (threadIdx.x == 0) parts[blockIdx.x] = part;
}

// Combines kernel(i) for all i < count. The grid depends only on the count and the card, and so
// does the order.
template <typename Kernel, typename Value, typename Combine>
Value fold(CudaBackend& backend, Index count, const Kernel& kernel, Value identity,
           Combine combine) {
  if (count == 0) return identity;
  const Context& context = backend.context();
  const Index blocks =
      std::min<Index>(ceil_div(count, kBlockThreads),
                      context.properties().multiProcessorCount * kBlocksPerProcessor);
  const Buffer<Value> parts(backend, blocks);
  fold_kernel<<<blocks, kBlockThreads, 0, context.stream()>>>(kernel, count, identity, combine,
                                                              parts.data());
  check(cudaGetLastError());
  Value total = identity;
  for (const Value& part : parts.to_host()) total = combine(total, part);
  return total;
}

}  // namespace gpublas::cuda
