#include "core/pages.h"

#include <sys/mman.h>
#include <unistd.h>

#include <memory>

namespace gpublas {

Index physical_memory() { return Index{sysconf(_SC_PHYS_PAGES)} * sysconf(_SC_PAGESIZE); }

void prefer_huge_pages([[maybe_unused]] void* data, [[maybe_unused]] Index bytes) {
#ifdef MADV_HUGEPAGE
  constexpr std::size_t kHugePage = 2 * kMiB;
  auto space = static_cast<std::size_t>(bytes);
  if (std::align(kHugePage, kHugePage, data, space) != nullptr) {
    madvise(data, space / kHugePage * kHugePage, MADV_HUGEPAGE);
  }
#endif
}

}  // namespace gpublas
