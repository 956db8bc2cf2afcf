// Launches the sparse products of kernels/sparse_product.h.
#include "backend/cuda/backend.h"
#include "kernels/sparse_product.h"

namespace gpublas::cuda {
namespace {

// Slices pass through the caches without pushing out the dense operand. In CSR arrays a thread's
// next entries share a cache line with its last.
template <bool kStreams>
struct Reader {
  static constexpr bool kInLockstep = true;

  template <typename T>
  __device__ T operator()(const T* entry) const {
    return kStreams ? __ldcs(entry) : __ldg(entry);
  }
};

// A slot's groups go to adjacent threads, which then gather adjacent values.
template <bool kStreams, typename Kernel>
__global__ void __launch_bounds__(kBlockThreads)
    product_kernel(const Kernel kernel, Index groups, Index count) {
  const Index k = Index{blockIdx.x} * kBlockThreads + threadIdx.x;
  const Index slot = Kernel::kColumns == 1 ? k : k / groups;
  if (k < count)
    kernel(Kernel::kColumns == 1 ? 0 : k - slot * groups, slot, kernel.x.data, Reader<kStreams>());
}

// Gathers from shared memory take a few cycles for a warp, and from the L1 cache up to 32.
template <typename Kernel>
__global__ void __launch_bounds__(kStagedThreads) staged_kernel(const Kernel kernel, Index slots) {
  extern __shared__ double shared[];
  auto* x = reinterpret_cast<typename Kernel::Value*>(shared);
#pragma unroll 8
  for (int i = threadIdx.x; i < kernel.x.cols; i += kStagedThreads) x[i] = kernel.x.data[i];
  __syncthreads();
  const Index warp = Index{threadIdx.x / kWarp} * gridDim.x + blockIdx.x;
  for (Index slot = warp * kWarp + threadIdx.x % kWarp; slot < slots;
       slot += gridDim.x * kStagedThreads) {
    kernel(0, slot, x, Reader<true>());
  }
}

template <typename Kernel>
void launch_product(const Context& context, Index groups, Index slots, Index work,
                    const Kernel& kernel) {
  cudaStream_t stream = context.stream();
  if constexpr (Kernel::kColumns == 1) {
    const cudaDeviceProp& card = context.properties();
    const Index bytes = kernel.x.cols * kBytes<typename Kernel::Value>;
    if (kernel.slices.starts != nullptr && bytes <= Index(card.sharedMemPerBlockOptin) &&
        slots * work >= kGathersPerStagedValue * card.multiProcessorCount * kernel.x.cols) {
      check(cudaFuncSetAttribute(staged_kernel<Kernel>, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                 bytes));
      staged_kernel<<<card.multiProcessorCount, kStagedThreads, bytes, stream>>>(kernel, slots);
      return check(cudaGetLastError());
    }
  }
  constexpr bool kAlwaysSliced = Kernel::kEncoded != kernels::Encoding::plain;
  const auto start = kernel.slices.starts != nullptr ? product_kernel<true, Kernel>
                                                     : product_kernel<kAlwaysSliced, Kernel>;
  start<<<ceil_div(groups * slots, kBlockThreads), kBlockThreads, 0, stream>>>(kernel, groups,
                                                                               groups * slots);
  check(cudaGetLastError());
}

}  // namespace

void run_product(const Context& context, Index groups, Index slots, Index work,
                 const ProductKernel& kernel) {
  std::visit([&](const auto& body) { launch_product(context, groups, slots, work, body); },
             kernel.any);
}

}  // namespace gpublas::cuda
