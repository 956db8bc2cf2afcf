// A team kernel is called as kernel(team, first, end, j), and does items [first, end) of column j.
// All threads of the team make the same call. This is the team of one, and the model for others.
#pragma once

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

}  // namespace gpublas::kernels
