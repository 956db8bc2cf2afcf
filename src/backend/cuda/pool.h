// Device memory from a stream-ordered pool that keeps what is freed.
#pragma once

#include <array>

#include "backend/cuda/context.h"
#include "core/memory.h"

namespace gpublas::cuda {

class Pool final : public Allocator {
 public:
  explicit Pool(Context& context);

  void* try_allocate(Index bytes) override;
  void release(void* data, Index bytes) noexcept override;
  void trim() override;
  Index reserved() override;
  Index capacity() const override;
  Index allowance() const override;

 private:
  // The last small block of each size. With one stream it can be handed out again at once, which
  // saves two calls to the driver.
  struct Spare {
    void* data = nullptr;
    Index bytes = 0;
  };
  Spare& spare_for(Index bytes) { return spares_[bytes % spares_.size()]; }

  Context& context_;
  std::array<Spare, kSpareSlots> spares_;
  Owned<cudaMemPool_t, cudaMemPoolDestroy> pool_;
};

}  // namespace gpublas::cuda
