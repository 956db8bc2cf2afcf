// Threaded summaries of a host column, which R would compute through copies.
#pragma once

#include "core/types.h"

namespace gpublas::gam {

// NaN is passed over. Without any other value, the positions are -1.
struct Extremes {
  Index first_min = -1;
  Index first_max = -1;
  Index missing = 0;
};

Extremes find_extremes(VectorView<const double> x);

// The value of this rank, from 0, among the `present` values that are not NaN.
double order_statistic(VectorView<const double> x, Index rank, Index present);

}  // namespace gpublas::gam
