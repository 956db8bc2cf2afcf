// Compiles the kernels of kernels/catalogue.h for the device.
#include <cub/block/block_reduce.cuh>

#include "backend/cuda/backend.h"
#include "backend/cuda/launch.cuh"
#include "core/buffer.h"
#include "kernels/catalogue.h"

namespace gpublas::cuda {
namespace {

struct AddSums {
  GPUBLAS_HD Sums operator()(Sums a, const Sums& b) const {
    for (std::size_t k = 0; k < a.size(); ++k) a[k] += b[k];
    return a;
  }
};

template <typename Kernel>
__global__ void __launch_bounds__(kBlockThreads)
    reduce_kernel(const Kernel kernel, Index count, Sums* parts) {
  using BlockReduce = cub::BlockReduce<Sums, kBlockThreads>;
  __shared__ typename BlockReduce::TempStorage scratch;
  Sums part{};
  const Index step = Index{gridDim.x} * kBlockThreads;
  for (Index i = Index{blockIdx.x} * kBlockThreads + threadIdx.x; i < count; i += step) {
    part = AddSums{}(part, kernel(i));
  }
  part = BlockReduce(scratch).Reduce(part, AddSums{});
  if (threadIdx.x == 0) parts[blockIdx.x] = part;
}

}  // namespace

void CudaBackend::for_each(Index rows, Index cols, const MapKernel& kernel) {
  std::visit([&](const auto& body) { launch(context_, rows, cols, body); }, kernel.any);
}

Sums CudaBackend::reduce(Index count, const SumKernel& kernel) {
  if (count == 0) return {};
  const Index blocks =
      std::min<Index>(ceil_div(count, kBlockThreads),
                      context_.properties().multiProcessorCount * kBlocksPerProcessor);
  const Buffer<Sums> parts(*this, blocks);
  std::visit(
      [&](const auto& body) {
        reduce_kernel<<<blocks, kBlockThreads, 0, context_.stream()>>>(body, count, parts.data());
      },
      kernel.any);
  check(cudaGetLastError());
  Sums total{};
  for (const Sums& part : parts.to_host()) total = AddSums{}(total, part);
  return total;
}

}  // namespace gpublas::cuda
