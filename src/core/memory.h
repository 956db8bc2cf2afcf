// Accounts, the limit and the collection policy, shared by the back ends.
#pragma once

#include <algorithm>
#include <functional>
#include <limits>
#include <string>

#include "core/types.h"

namespace gpublas {

// Where a back end's bytes come from.
class Allocator {
 public:
  virtual ~Allocator() = default;
  virtual void* try_allocate(Index bytes) = 0;  // null when there is no room
  virtual void release(void* data, Index bytes) noexcept = 0;
  virtual void trim() = 0;       // hands cached memory back to the system
  virtual Index reserved() = 0;  // in use and cached; 0 without a cache
  // Whether what is released will soon be wanted again.
  virtual void expect_reuse(bool /*expected*/) noexcept {}
  virtual Index capacity() const = 0;
  // The capacity, less what other programs hold now.
  virtual Index attainable() { return capacity(); }
  // How much may be allocated between collections, so that they cost little beside the work.
  virtual Index allowance() const = 0;
};

enum class Collection { minor, full };

// R's collector cannot see our memory, so allocations ask it to run.
void set_collector(std::function<void(Collection)> collector);

class Memory {
 public:
  static constexpr Index kNoLimit = std::numeric_limits<Index>::max();

  explicit Memory(Allocator& allocator) : allocator_(allocator) {}

  // While this lives, allocations are one algorithm's work space, which no collection could free.
  class Job {
   public:
    explicit Job(Memory& memory) : memory_(memory) { memory_.count_jobs(1); }
    Job(const Job&) = delete;
    Job& operator=(const Job&) = delete;
    ~Job() { memory_.count_jobs(-1); }

   private:
    Memory& memory_;
  };

  void* allocate(Index bytes);
  void release(void* data, Index bytes) noexcept;

  Index used() const { return used_; }
  Index peak() const { return peak_; }
  Index cached() const { return std::max<Index>(0, allocator_.reserved() - used_); }
  Index limit() const { return limit_; }
  Index ceiling() const;
  void set_limit(Index bytes);
  // How much more can be allocated. R's garbage is collected first if that is less than `wanted`.
  Index room(Index wanted);
  // As room(), without asking the system: it knows of other programs if this job has asked.
  Index spare() const { return std::min(ceiling(), attainable_) - used_; }

 private:
  void count_jobs(int change) noexcept;
  void collect(Collection depth);
  void relieve_pressure(Index bytes);
  void* try_allocate(Index bytes);

  Allocator& allocator_;
  int jobs_ = 0;
  Index used_ = 0;
  Index peak_ = 0;
  Index limit_ = kNoLimit;
  Index attainable_ = kNoLimit;
  // The least that has been in use since the last collection of each depth.
  Index live_after_minor_ = 0;
  Index live_after_full_ = 0;
};

std::string format_bytes(double bytes);

// a * b for sizes; a memory error where that overflows.
Index checked_product(Index a, Index b);

}  // namespace gpublas
