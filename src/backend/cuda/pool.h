// Device memory from a stream-ordered pool that keeps what is freed.
#pragma once

#include "backend/cuda/context.h"
#include "core/memory.h"

namespace gpublas::cuda {

class Pool final : public Allocator {
 public:
  explicit Pool(Context& context);

  void* try_allocate(Index bytes) override;
  void release(void* data) noexcept override;
  void trim() override;
  Index cached() override;
  Index capacity() const override;
  Index allowance() const override;

 private:
  Context& context_;
  cudaStream_t stream_;
  Owned<cudaMemPool_t, cudaMemPoolDestroy> pool_;
};

}  // namespace gpublas::cuda
