// The CPU back end's memory.
#pragma once

#include <array>
#include <cstdlib>
#include <utility>

#include "backend/cpu/policy.h"
#include "core/memory.h"
#include "core/pages.h"

namespace gpublas::cpu {

// The system clears every page of a fresh large block, so a job keeps a few for reuse.
class HeapAllocator final : public Allocator {
 public:
  void* try_allocate(Index bytes) override {
    for (Spare& spare : spares_) {
      if (spare.bytes == size_class(bytes)) return std::exchange(spare, {}).data;
    }
    void* data = std::malloc(size_class(bytes));
    if (data != nullptr) prefer_huge_pages(data, bytes);
    return data;
  }

  void release(void* data, Index bytes) noexcept override {
    if (reusing_ && bytes >= kSmallestSpareBytes) {
      Spare* place = std::find_if(spares_.data(), &spares_.back(),
                                  [](const Spare& spare) { return spare.data == nullptr; });
      std::rotate(spares_.data(), place, place + 1);
      data = std::exchange(spares_.front(), {data, size_class(bytes)}).data;
    }
    std::free(data);
  }

  void expect_reuse(bool expected) noexcept override {
    reusing_ = expected;
    if (!expected) trim();
  }
  void trim() noexcept override {
    for (Spare& spare : spares_) std::free(std::exchange(spare, {}).data);
  }
  Index reserved() override { return 0; }
  Index capacity() const override { return capacity_; }
  Index allowance() const override { return kAllowanceBytes; }

 private:
  struct Spare {
    void* data = nullptr;
    Index bytes = 0;
  };

  // Large sizes that are near each other share a class. Pages that are not touched cost nothing.
  static Index size_class(Index bytes) {
    if (bytes < kSmallestSpareBytes) return bytes;
    Index size = kSmallestSpareBytes;
    while (size < bytes) size += size / 4;
    return size;
  }

  Index capacity_ = physical_memory();
  bool reusing_ = false;
  std::array<Spare, kSpareBlocks> spares_;  // the latest first
};

}  // namespace gpublas::cpu
