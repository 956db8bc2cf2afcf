// The CPU's launchers for the kernels of kernels/catalogue.h.
#include <algorithm>

#include "backend/cpu/backend.h"
#include "backend/cpu/elementwise.h"
#include "backend/cpu/loops.h"
#include "core/threads.h"
#include "kernels/catalogue.h"

namespace gpublas::cpu {
namespace {

template <typename Kernel>
void run_column(const Kernel& kernel, Index first, Index end, Index j) {
  for (Index i = first; i < end; ++i) kernel(i, j);
}
using cpu::run_column;

// The kernel is passed by value so that its writes cannot alias its own fields.
template <typename Kernel>
void run_range(const Kernel kernel, Index rows, Index first, Index end) {
  Index i = first % rows;
  for (Index j = first / rows; j * rows < end; ++j, i = 0) {
    run_column(kernel, i, std::min(rows, end - j * rows), j);
  }
}

void add(Sums& total, const Sums& part) {
  for (std::size_t k = 0; k < total.size(); ++k) total[k] += part[k];
}

}  // namespace

void for_each(Index rows, Index cols, const MapKernel& kernel) {
  parallel_ranges(rows * cols, kGrain, [&](Index first, Index end) {
    std::visit([&](const auto& body) { vectorised([=] { run_range(body, rows, first, end); }); },
               kernel.any);
  });
}

Sums reduce(Index count, const SumKernel& kernel) {
  std::vector<Sums> parts(ceil_div(count, kGrain));
  parallel_ranges(count, kGrain, [&](Index first, Index end) {
    Sums part{};
    std::visit(
        [&](const auto body) {
          for (Index i = first; i < end; ++i) add(part, body(i));
        },
        kernel.any);
    parts[first / kGrain] = part;
  });
  Sums total{};
  for (const Sums& part : parts) add(total, part);
  return total;
}

}  // namespace gpublas::cpu
