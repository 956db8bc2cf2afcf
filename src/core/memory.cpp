#include "core/memory.h"

#include <algorithm>
#include <array>
#include <iomanip>
#include <utility>

#include "core/error.h"

namespace gpublas {
namespace {

std::function<void(Collection)> run_collector;

}  // namespace

void set_collector(std::function<void(Collection)> collector) {
  run_collector = std::move(collector);
}

Index Memory::ceiling() const { return std::min(limit_, allocator_.capacity()); }

void Memory::set_limit(Index bytes) {
  limit_ = bytes;
  if (allocator_.reserved() > bytes) allocator_.trim();
}

Index Memory::room(Index wanted) {
  attainable_ = allocator_.attainable();
  if (spare() < wanted && used_ > 0) collect(Collection::full);
  return std::max<Index>(spare(), 0);
}

void Memory::count_jobs(int change) noexcept {
  jobs_ += change;
  if (jobs_ == 0) attainable_ = kNoLimit;
  allocator_.expect_reuse(jobs_ > 0);
}

void Memory::collect(Collection depth) {
  run_collector(depth);
  live_after_minor_ = used_;
  if (depth == Collection::full) live_after_full_ = used_;
}

// A minor collection takes about 1 ms and a full one 100, so the full one waits until what
// survives minor ones has doubled.
void Memory::relieve_pressure(Index bytes) {
  const Index allowance = allocator_.allowance();
  if ((jobs_ > 0 || used_ - live_after_minor_ <= allowance) && bytes <= ceiling() - used_) return;
  collect(Collection::minor);
  if (used_ > 2 * (live_after_full_ + allowance)) collect(Collection::full);
}

void* Memory::try_allocate(Index bytes) {
  return bytes <= ceiling() - used_ ? allocator_.try_allocate(bytes) : nullptr;
}

void* Memory::allocate(Index bytes) {
  if (bytes == 0) return nullptr;
  void* data = nullptr;
  if (bytes <= ceiling()) {
    relieve_pressure(bytes);
    data = try_allocate(bytes);
    if (data == nullptr) {
      collect(Collection::full);
      data = try_allocate(bytes);
    }
    if (data == nullptr) {
      allocator_.trim();
      data = try_allocate(bytes);
    }
  }
  if (data == nullptr) {
    fail(Fault::memory, "Cannot allocate ", format_bytes(static_cast<double>(bytes)), ": ",
         format_bytes(static_cast<double>(used_)), " of ",
         format_bytes(static_cast<double>(ceiling())),
         limit_ < allocator_.capacity() ? " (the memory limit)" : "", " is in use by gpublas.");
  }
  used_ += bytes;
  peak_ = std::max(peak_, used_);
  return data;
}

void Memory::release(void* data, Index bytes) noexcept {
  allocator_.release(data, bytes);
  used_ -= bytes;
  live_after_minor_ = std::min(live_after_minor_, used_);
  live_after_full_ = std::min(live_after_full_, used_);
}

std::string format_bytes(double bytes) {
  constexpr std::array<const char*, 6> kUnits{"B", "KiB", "MiB", "GiB", "TiB", "PiB"};
  std::size_t unit = 0;
  for (; bytes >= kKiB && unit + 1 < kUnits.size(); ++unit) bytes /= kKiB;
  return join(std::setprecision(4), bytes, " ", kUnits[unit]);
}

Index checked_product(Index a, Index b) {
  Index product = 0;
  if (__builtin_mul_overflow(a, b, &product)) {
    fail(Fault::memory, "Cannot allocate ", a, " x ", b, ": the size overflows 64 bits.");
  }
  return product;
}

}  // namespace gpublas
