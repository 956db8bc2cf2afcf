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
  const auto spare = spares_.find(bytes);
  if (spare != spares_.end() && !spare->second.empty() && !context_.inherited()) {
    void* data = spare->second.back();
    spare->second.pop_back();
    spare_bytes_ -= bytes;
    return data;
  }
  void* data = nullptr;
  const cudaError_t status =
      cudaMallocFromPoolAsync(&data, bytes, pool_.get(), context_.stream_ahead());
  if (status == cudaErrorMemoryAllocation) {
    cudaGetLastError();
    return nullptr;
  }
  check(status);
  return data;
}

void Pool::release(void* data, Index bytes) noexcept {
  if (context_.inherited()) return;
  try {
    if (bytes > kLargestSpareBytes) return check(cudaFreeAsync(data, context_.stream()));
    if (spare_bytes_ > kSpareBytes) free_spares();
    spares_[bytes].push_back(data);
    spare_bytes_ += bytes;
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch)
    // A finalizer cannot raise an error. The context is lost, which the next call reports.
  }
}

void Pool::free_spares() {
  spare_bytes_ = 0;
  for (const auto& [bytes, blocks] : std::exchange(spares_, {})) {
    for (void* data : blocks) check(cudaFreeAsync(data, context_.stream()));
  }
}

void Pool::trim() {
  free_spares();
  check(cudaStreamSynchronize(context_.stream()));
  check(cudaMemPoolTrimTo(pool_.get(), 0));
}

Index Pool::reserved() {
  std::uint64_t bytes = 0;
  check(cudaMemPoolGetAttribute(pool_.get(), cudaMemPoolAttrReservedMemCurrent, &bytes));
  return static_cast<Index>(bytes);
}

Index Pool::capacity() const { return static_cast<Index>(context_.properties().totalGlobalMem); }

Index Pool::attainable() {
  std::size_t unused = 0;
  std::size_t total = 0;
  context_.stream_ahead();
  check(cudaMemGetInfo(&unused, &total));
  return reserved() + std::max<Index>(static_cast<Index>(unused) - kLibraryBytes, 0);
}

Index Pool::allowance() const { return capacity() / kAllowanceShare; }

}  // namespace gpublas::cuda
