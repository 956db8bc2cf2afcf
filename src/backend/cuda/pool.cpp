#include "backend/cuda/pool.h"

#include <cstdint>
#include <utility>

#include "backend/cuda/policy.h"

namespace gpublas::cuda {

Pool::Pool(Context& context) : context_(context) {
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location.type = cudaMemLocationTypeDevice;
  properties.location.id = context.device();
  pool_ = make_owned<decltype(pool_)>(cudaMemPoolCreate, &properties);
  std::uint64_t keep = UINT64_MAX;
  check(cudaMemPoolSetAttribute(pool_.get(), cudaMemPoolAttrReleaseThreshold, &keep));
}

void* Pool::try_allocate(Index bytes) {
  Spare& spare = spare_for(bytes);
  if (spare.bytes == bytes && !context_.inherited()) return std::exchange(spare, {}).data;
  void* data = nullptr;
  const cudaError_t status = cudaMallocFromPoolAsync(&data, bytes, pool_.get(), context_.stream());
  if (status == cudaErrorMemoryAllocation) {
    cudaGetLastError();
    return nullptr;
  }
  check(status);
  return data;
}

void Pool::release(void* data, Index bytes) noexcept {
  if (bytes <= kLargestSpareBytes) data = std::exchange(spare_for(bytes), {data, bytes}).data;
  if (data == nullptr || context_.inherited()) return;
  try {
    check(cudaFreeAsync(data, context_.stream()));
  } catch (const std::exception&) {
    // A finalizer cannot raise an error. The context is lost, which the next call reports.
  }
}

void Pool::trim() {
  for (Spare& spare : spares_) {
    if (spare.data != nullptr)
      check(cudaFreeAsync(std::exchange(spare, {}).data, context_.stream()));
  }
  check(cudaStreamSynchronize(context_.stream()));
  check(cudaMemPoolTrimTo(pool_.get(), 0));
}

Index Pool::reserved() {
  std::uint64_t bytes = 0;
  check(cudaMemPoolGetAttribute(pool_.get(), cudaMemPoolAttrReservedMemCurrent, &bytes));
  return static_cast<Index>(bytes);
}

Index Pool::capacity() const { return static_cast<Index>(context_.properties().totalGlobalMem); }

Index Pool::allowance() const { return capacity() / kAllowanceShare; }

}  // namespace gpublas::cuda
