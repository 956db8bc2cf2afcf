// Launches the sparse products of kernels/sparse_product.h.
#include "backend/cuda/backend.h"
#include "kernels/sparse_product.h"

namespace gpublas::cuda {
namespace {

using kernels::Operand;

// Asking for more blocks than a multiprocessor can hold is an error.
constexpr int resident(int blocks) {
#if __CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900 || __CUDA_ARCH__ == 1000
  return blocks;
#else
  return std::min(blocks, 4);  // which every card holds
#endif
}

// With one column, slices pass through the caches without pushing out the operand. With more they
// are read again, and in CSR arrays a thread's next entries share a cache line with its last.
template <bool kSliced, int kInFlight, bool kStreams>
struct Reader {
  static constexpr int kBatch = kInFlight;
  static constexpr int kStep = kSliced ? kWarp : 0;

  template <typename T>
  __device__ T operator()(const T* entry) const {
    return kStreams ? __ldcs(entry) : __ldg(entry);
  }

  template <typename T>
  __device__ T decoded(const T* dictionary, unsigned code) const {
    return dictionary[code];
  }
};

// Goes without a dictionary in which each code is its own value. The other kernels lack the
// registers for that choice, and take up to twice as long with it.
struct StagedReader : Reader<true, kCodedProduct.batch, true> {
  template <typename T>
  __device__ T decoded(const T* dictionary, unsigned code) const {
    return dictionary == nullptr ? static_cast<T>(static_cast<int>(code))
                                 : dictionary[static_cast<int>(code)];
  }
};

template <typename Kernel, bool kSliced>
constexpr ProductShape kShape = Kernel::kHeld == Operand::transposed ? kTransposedProduct
                                : Kernel::kHeld == Operand::in_place ? kInPlaceProduct
                                : !kSliced                           ? kUnpackedProduct
                                : Kernel::kCoded                     ? kCodedProduct
                                                                     : kPackedProduct;

// The transposed operand's groups go to adjacent threads, which then gather adjacent values. In
// place, adjacent slots do that, and a thread takes up to `each` groups of its slot.
template <bool kSliced, typename Kernel>
__global__ void __launch_bounds__(kBlockThreads, resident(kShape<Kernel, kSliced>.blocks))
    product_kernel(const Kernel kernel, unsigned groups, Index slots, unsigned each) {
  const Reader<kSliced, kShape<Kernel, kSliced>.batch, kSliced && Kernel::kWidth == 1> read;
  Index slot = Index{blockIdx.x} * kBlockThreads + threadIdx.x;
  unsigned group = 0;
  unsigned count = 1;
  if constexpr (Kernel::kHeld == Operand::transposed) {
    const Index k = slot;
    slot = k <= UINT_MAX ? Index{static_cast<unsigned>(k) / groups} : k / groups;
    group = k - slot * groups;
  } else if constexpr (Kernel::kHeld == Operand::in_place) {
    const unsigned turns = (groups + each - 1) / each;
    slot = Index{blockIdx.x / turns} * kBlockThreads + threadIdx.x;
    group = blockIdx.x % turns * each;
    count = min(each, groups - group);
  }
  if (slot >= slots) return;
  const kernels::Piece piece = kernel.piece_at(slot, read);
#pragma unroll 1
  for (; count > 0; --count) kernel(group++, piece, kernel.x.data, read);
}

// Short pieces mostly wait for memory, so a thread takes many and looks one ahead.
template <typename Kernel>
__global__ void __launch_bounds__(kBlockThreads, resident(kShortProduct.blocks))
    short_kernel(const Kernel kernel, Index slots) {
  const Reader<true, kShortProduct.batch, true> read;
  Index slot = Index{blockIdx.x} * kBlockThreads + threadIdx.x;
  if (slot >= slots) return;
  for (kernels::Piece piece = kernel.slices(slot); slot < slots;) {
    slot += Index{gridDim.x} * kBlockThreads;
    const kernels::Piece next = kernel.slices(min(slot, slots - 1));
    kernel(0, piece, kernel.x.data, read);
    piece = next;
  }
}

// Gathers from shared memory take a few cycles for a warp, and from the L1 cache up to 32. That
// tells only where the entries are narrow.
template <typename Kernel>
__global__ void __launch_bounds__(kStagedThreads, 1)
    staged_kernel(const Kernel kernel, Index slots) {
  extern __shared__ double shared[];
  auto* x = reinterpret_cast<typename Kernel::Value*>(shared);
#pragma unroll 8
  for (int i = threadIdx.x; i < kernel.x.rows; i += kStagedThreads) x[i] = kernel.x.data[i];
  __syncthreads();
  const Index warp = Index{threadIdx.x / kWarp} * gridDim.x + blockIdx.x;
  for (Index slot = warp * kWarp + threadIdx.x % kWarp; slot < slots;
       slot += gridDim.x * kStagedThreads) {
    kernel(0, kernel.slices(slot), x, StagedReader());
  }
}

template <typename Kernel>
void launch_product(const Context& context, Index groups, Index slots, Index work,
                    bool codes_are_values, Kernel kernel) {
  cudaStream_t stream = context.stream();
  const cudaDeviceProp& card = context.properties();
  const bool sliced = kernel.slices.starts != nullptr;
  if constexpr (Kernel::kWidth == 1 && Kernel::kCoded) {
    const Index bytes = kernel.x.rows * kBytes<typename Kernel::Value>;
    if (bytes <= Index(card.sharedMemPerBlockOptin) &&
        slots * work >= kGathersPerStagedValue * card.multiProcessorCount * kernel.x.rows) {
      check(cudaFuncSetAttribute(staged_kernel<Kernel>, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                 bytes));
      if (codes_are_values) kernel.values = nullptr;
      staged_kernel<<<card.multiProcessorCount, kStagedThreads, bytes, stream>>>(kernel, slots);
      return check(cudaGetLastError());
    }
  }
  Index blocks = ceil_div(slots, kBlockThreads);
  if constexpr (Kernel::kWidth == 1) {
    if (sliced && work <= kShortPiece) {
      const Index most =
          card.multiProcessorCount * card.maxThreadsPerMultiProcessor / kBlockThreads;
      short_kernel<<<std::min(blocks, most), kBlockThreads, 0, stream>>>(kernel, slots);
      return check(cudaGetLastError());
    }
  }
  const Index each = work <= kShortPiece ? kGroupsOfShortPiece : kGroupsOfLongPiece;
  blocks = Kernel::kHeld == Operand::in_place ? blocks * ceil_div(groups, each)
                                              : ceil_div(slots * groups, kBlockThreads);
  constexpr bool kAlwaysSliced = Kernel::kEncoded != kernels::Encoding::plain;
  const auto start = sliced ? product_kernel<true, Kernel> : product_kernel<kAlwaysSliced, Kernel>;
  start<<<blocks, kBlockThreads, 0, stream>>>(kernel, groups, slots, each);
  check(cudaGetLastError());
}

}  // namespace

void run_product(const Context& context, Index groups, Index slots, Index work,
                 const ProductKernel& kernel) {
  std::visit(
      [&](const auto& body) {
        launch_product(context, groups, slots, work, kernel.codes_are_values, body);
      },
      kernel.any);
}

}  // namespace gpublas::cuda
