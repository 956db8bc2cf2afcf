#include "backend/cuda/pool.h"

#include <cstdint>

#include "backend/cuda/policy.h"

namespace gpublas::cuda {

Pool::Pool(Context& context) : context_(context), stream_(context.stream()) {
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location.type = cudaMemLocationTypeDevice;
  properties.location.id = context.device();
  pool_ = make_owned<decltype(pool_)>(cudaMemPoolCreate, &properties);
  std::uint64_t keep = UINT64_MAX;
  check(cudaMemPoolSetAttribute(pool_.get(), cudaMemPoolAttrReleaseThreshold, &keep));
}

void* Pool::try_allocate(Index bytes) {
  void* data = nullptr;
  const cudaError_t status = cudaMallocFromPoolAsync(&data, bytes, pool_.get(), context_.stream());
  if (status == cudaErrorMemoryAllocation) {
    cudaGetLastError();
    return nullptr;
  }
  check(status);
  return data;
}

// A finalizer cannot raise an error. This fails only once the context is lost, which the next
// call reports.
void Pool::release(void* data) noexcept {
  if (!context_.inherited()) cudaFreeAsync(data, stream_);
}

void Pool::trim() {
  check(cudaStreamSynchronize(context_.stream()));
  check(cudaMemPoolTrimTo(pool_.get(), 0));
}

Index Pool::cached() {
  std::uint64_t reserved = 0;
  std::uint64_t used = 0;
  check(cudaStreamSynchronize(context_.stream()));
  check(cudaMemPoolGetAttribute(pool_.get(), cudaMemPoolAttrReservedMemCurrent, &reserved));
  check(cudaMemPoolGetAttribute(pool_.get(), cudaMemPoolAttrUsedMemCurrent, &used));
  return static_cast<Index>(reserved - used);
}

Index Pool::capacity() const { return static_cast<Index>(context_.properties().totalGlobalMem); }

Index Pool::allowance() const { return capacity() / kAllowanceShare; }

}  // namespace gpublas::cuda
