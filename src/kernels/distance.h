// Distances between sites, which are the rows of two matrices.
#pragma once

#include "kernels/elementwise.h"

namespace gpublas::kernels {

// The Earth's mean radius, in kilometres.
constexpr double kEarthRadius = 6371.0088;

// Works from differences of coordinates, so the result is symmetric, exactly zero for one place,
// and as accurate far from the origin as near it.
struct Distances {
  Cells stored;  // if it has data, the rest is unused
  MatrixView<const double> from;
  MatrixView<const double> to;
  bool on_sphere = false;

  GPUBLAS_HD double operator()(Index i, Index j) const {
    if (stored.data != nullptr) return stored(i, j);
    if (on_sphere) return great_circle(from(i, 0), from(i, 1), to(j, 0), to(j, 1));
    double squares = 0;
    for (Index k = 0; k < from.cols; ++k) {
      const double gap = from(i, k) - to(j, k);
      squares += gap * gap;
    }
    return std::sqrt(squares);
  }

  // The haversine and its complement are both sums of squares, so neither cancels.
  GPUBLAS_HD static double great_circle(double longitude, double latitude, double other_longitude,
                                        double other_latitude) {
    const double east = std::fabs(longitude - other_longitude) / 360;
    const double north = std::fabs(latitude - other_latitude) / 360;
    const double middle = (latitude + other_latitude) / 360;
    const double along = sin_pi(east);
    const double across = cos_pi(east);
    const auto length = [](double a, double b) { return std::sqrt(a * a + b * b); };
    return 2 * kEarthRadius *
           std::atan2(length(sin_pi(north) * across, cos_pi(middle) * along),
                      length(cos_pi(north) * across, sin_pi(middle) * along));
  }
};

struct StoreDistances {
  Distances distances;
  Cells result;

  GPUBLAS_HD void operator()(Index i, Index j) const { result.set(i, j, distances(i, j)); }
};

// For each row, the first column at a distance of zero, or -1.
struct FindCoincident {
  Cells distances;
  Index cols;
  int* found;

  GPUBLAS_HD void operator()(Index i, Index /*unused*/) const {
    Index j = 0;
    while (j < cols && distances(i, j) != 0) ++j;
    found[i] = j < cols ? static_cast<int>(j) : -1;
  }
};

}  // namespace gpublas::kernels
