// Device memory from a stream-ordered pool that keeps what is freed.
#pragma once

#include <unordered_map>
#include <vector>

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
  Index attainable() override;
  Index allowance() const override;

 private:
  void free_spares();

  Context& context_;
  // Small blocks by size. With one stream they can be handed out again at once, which saves two
  // calls to the driver.
  std::unordered_map<Index, std::vector<void*>> spares_;
  Index spare_bytes_ = 0;
  Owned<cudaMemPool_t, cudaMemPoolDestroy> pool_;
};

}  // namespace gpublas::cuda
