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
  for (Index i = first; i < end; ++i) kernels::run(kernel, i, j);
}
using cpu::run_column;

// Calls column(first, end, j) for the parts of columns that a range of items covers.
template <typename Column>
void by_columns(Index rows, Index first, Index end, Column column) {
  Index i = first % rows;
  for (Index j = first / rows; j * rows < end; ++j, i = 0) {
    column(i, std::min(rows, end - j * rows), j);
  }
}

void add(Sums& total, const Sums& part) {
  for (std::size_t k = 0; k < total.size(); ++k) total[k] += part[k];
}

}  // namespace

void for_each(Index rows, Index cols, const MapKernel& kernel) {
  parallel_ranges(rows * cols, kGrain, [&](Index first, Index end) {
    // The kernel is copied so that its writes cannot alias its own fields.
    std::visit(
        [&](const auto& body) {
          vectorised([=] {
            by_columns(rows, first, end, [body](auto... part) { run_column(body, part...); });
          });
        },
        kernel.any);
  });
}

void for_teams(Index rows, Index cols, Teams teams, const TeamKernel& kernel) {
  const Index grain = ceil_div(kVectorGrain, teams.work + 1);
  parallel_ranges(rows * cols, grain, [&](Index first, Index end) {
    std::vector<double> scratch(teams.scratch);
    const kernels::Solo team{scratch.data()};
    std::visit(
        [&](const auto& body) {
          vectorised(
              [=] { by_columns(rows, first, end, [=](auto... part) { body(team, part...); }); });
        },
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
