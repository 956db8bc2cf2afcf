// Threaded summaries of a host column, which R would compute through copies.
#pragma once

#include <vector>

#include "core/types.h"

namespace gpublas::gam {

// The templates serve double and int. NaN and NA are passed over. Without any other value, the
// positions are -1.
struct Extremes {
  Index first_min = -1;
  Index first_max = -1;
  Index missing = 0;
};

template <typename T>
Extremes find_extremes(VectorView<const T> x);

struct MeanAndVariance {
  double mean;
  double variance;  // exactly zero for a constant column
};
MeanAndVariance mean_and_variance(VectorView<const double> x);

// The value of this rank, from 0, among the `present` values that are not NaN.
template <typename T>
double order_statistic(VectorView<const T> x, Index rank, Index present);

// There is no NaN among the values.
std::vector<double> distinct_in_order(VectorView<const double> x);

}  // namespace gpublas::gam
