// Loops that the compiler vectorises.
#pragma once

#include <array>
#include <numeric>

#include "backend/cpu/policy.h"
#include "core/threads.h"

namespace gpublas::cpu {

#if defined(__x86_64__) && defined(__GNUC__)
// R compiles for the oldest x86-64, so a hot loop gets a second copy. GCC 13 crashes on the
// target_clones attribute in templates, so the choice between the two is made by hand.
template <typename Body>
#ifndef __clang__
__attribute__((optimize("O3", "no-trapping-math")))
#endif
__attribute__((target("avx2,fma"), flatten)) auto with_avx2(const Body body) {
  return body();
}
#endif

// Runs `body`, and all that it calls, with the widest instructions that the processor has.
template <typename Body>
auto vectorised(const Body body) {
#if defined(__x86_64__) && defined(__GNUC__)
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return with_avx2(body);
#endif
  return body();
}

// The sum of term(i) over [first, end), in double precision.
template <typename Term>
double sum_over(Index first, Index end, Term term) {
  double total = 0;
  if (end - first >= kLanes) {
    std::array<double, kLanes> lanes{};
    for (; first + kLanes <= end; first += kLanes) {
      for (Index k = 0; k < kLanes; ++k) lanes[k] += term(first + k);
    }
    total = std::accumulate(lanes.begin(), lanes.end(), 0.0);
  }
  for (; first < end; ++first) total += term(first);
  return total;
}

// Calls range(first, end) on threads, for items that each touch `work` elements.
template <typename Range>
void over_ranges(Index count, Index work, Range range) {
  parallel_ranges(count, ceil_div(kVectorGrain, work),
                  [&](Index first, Index end) { vectorised([=] { range(first, end); }); });
}

// Calls action() with plain pointers where all the strides are 1, and otherwise with the views.
template <typename Action, typename... Views>
auto by_stride(Action action, Views... views) {
  return ((views.stride == 1) && ...) ? action(views.data...) : action(views...);
}

}  // namespace gpublas::cpu
