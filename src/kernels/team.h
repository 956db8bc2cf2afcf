// A team kernel is called as kernel(team, first, end, j), and does items [first, end) of column j.
// All threads of the team make the same call. This is the team of one, and the model for others.
#pragma once

#include <array>
#include <utility>

#include "core/types.h"

namespace gpublas::kernels {

struct Solo {
  static constexpr int rank = 0;
  static constexpr int size = 1;
  double* scratch;  // the team's own

  // Waits until all members have arrived, and their writes to `scratch` can be read.
  void wait() const {}

  // The members' values combined: all of them, or those up to this member's own.
  template <typename T, typename Combine>
  T total(T value, Combine /*unused*/) const {
    return value;
  }
  template <typename T, typename Combine>
  T running(T value, Combine /*unused*/) const {
    return value;
  }

  // Whether this is the last of `teams` to arrive at a counter, which starts and ends at zero. If
  // so, it can read what the first member of every team wrote before arriving.
  static bool arrives_last(unsigned* counter, Index teams) {
    const bool is_last = std::cmp_equal(__atomic_add_fetch(counter, 1, __ATOMIC_ACQ_REL), teams);
    if (is_last) *counter = 0;
    return is_last;
  }

  // The last member's value.
  template <typename T>
  T last(T value) const {
    return value;
  }
};

// How many elements a thread requests before it uses the first, to keep memory busy.
constexpr int kInFlight = 4;

struct Plus {
  template <typename T>
  GPUBLAS_HD T operator()(T a, T b) const {
    return a + b;
  }
};

// The sum of term(k) over [first, end), for every member.
template <typename Team, typename Term>
GPUBLAS_HD auto team_sum(const Team& team, Index first, Index end, Term term) {
  constexpr int kTaken = 2 * kInFlight;
  decltype(term(first)) sum = 0;
  for (Index k = first + team.rank; k < end; k += kTaken * team.size) {
    std::array<decltype(sum), kTaken> terms;
    for (int i = 0; i < kTaken; ++i)
      terms[i] = k + i * team.size < end ? term(k + i * team.size) : 0;
    for (const auto one : terms) sum += one;
  }
  return team.total(sum, Plus());
}

}  // namespace gpublas::kernels
