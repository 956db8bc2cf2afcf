#include "gam/column_summary.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>
#include <vector>

#include "core/threads.h"
#include "kernels/matrix.h"

namespace gpublas::gam {
namespace {

constexpr Index kGrain = 64 * kKiB;
constexpr Index kSampleSize = 16 * kKiB;
constexpr double kInfinity = std::numeric_limits<double>::infinity();

double number(double x) { return x; }
double number(int x) { return kernels::is_missing(x) ? NAN : static_cast<double>(x); }

// Values that almost surely enclose the quantile: five standard errors around a sample's.
template <typename T>
std::pair<double, double> bracket(VectorView<const T> x, double quantile) {
  if (x.size < kGrain) return {-kInfinity, kInfinity};
  std::vector<double> sample;
  for (Index k = 0; k < kSampleSize; ++k) {
    const double value = number(x[k * x.size / kSampleSize]);
    if (!std::isnan(value)) sample.push_back(value);
  }
  const auto size = static_cast<double>(sample.size());
  const auto at = [&](double position, double beyond) {
    if (position < 0 || position >= size) return beyond;
    const auto place = sample.begin() + static_cast<Index>(position);
    std::nth_element(sample.begin(), place, sample.end());
    return *place;
  };
  const double margin = 2.5 * std::sqrt(size);
  return {at(quantile * size - margin, -kInfinity), at(quantile * size + margin, kInfinity)};
}

}  // namespace

template <typename T>
Extremes find_extremes(VectorView<const T> x) {
  std::vector<Extremes> parts(ceil_div(x.size, kGrain));
  const auto include = [x](Extremes& found, Index low, Index high) {
    if (found.first_min < 0 || x[low] < x[found.first_min]) found.first_min = low;
    if (found.first_max < 0 || x[high] > x[found.first_max]) found.first_max = high;
  };
  parallel_ranges(x.size, kGrain, [&](Index first, Index end) {
    Extremes part;
    double low = NAN;
    double high = NAN;
    for (Index i = first; i < end; ++i) {
      const double value = number(x[i]);
      if (value >= low && value <= high) continue;
      if (std::isnan(value)) {
        ++part.missing;
      } else {
        include(part, i, i);
        low = number(x[part.first_min]);
        high = number(x[part.first_max]);
      }
    }
    parts[first / kGrain] = part;
  });
  Extremes total;
  for (const Extremes& part : parts) {
    total.missing += part.missing;
    if (part.first_min >= 0) include(total, part.first_min, part.first_max);
  }
  return total;
}

MeanAndVariance mean_and_variance(VectorView<const double> x) {
  const auto total = [x](auto term) {
    std::vector<double> parts(ceil_div(x.size, kGrain));
    parallel_ranges(x.size, kGrain, [&](Index first, Index end) {
      double sum = 0;
      for (Index i = first; i < end; ++i) sum += term(x[i]);
      parts[first / kGrain] = sum;
    });
    return std::accumulate(parts.begin(), parts.end(), 0.0);
  };
  const auto count = static_cast<double>(x.size);
  const double mean = x[0] + total([first = x[0]](double value) { return value - first; }) / count;
  return {mean,
          total([mean](double value) { return (value - mean) * (value - mean); }) / (count - 1)};
}

template <typename T>
double order_statistic(VectorView<const T> x, Index rank, Index present) {
  const double quantile = static_cast<double>(rank) / static_cast<double>(present);
  for (std::pair range = bracket(x, quantile);; range = {-kInfinity, kInfinity}) {
    std::vector<std::vector<double>> inside(ceil_div(x.size, kGrain));
    std::vector<Index> below(inside.size());
    parallel_ranges(x.size, kGrain, [&](Index first, Index end) {
      std::vector<double> kept;
      Index smaller = 0;
      for (Index i = first; i < end; ++i) {
        const double value = number(x[i]);
        const bool low = value < range.first;
        smaller += static_cast<Index>(low);
        if (low != (value <= range.second)) kept.push_back(value);
      }
      inside[first / kGrain] = std::move(kept);
      below[first / kGrain] = smaller;
    });
    std::vector<double> candidates;
    Index position = rank;
    for (std::size_t k = 0; k < inside.size(); ++k) {
      candidates.insert(candidates.end(), inside[k].begin(), inside[k].end());
      position -= below[k];
    }
    if (position < 0 || position >= length(candidates)) continue;
    std::nth_element(candidates.begin(), candidates.begin() + position, candidates.end());
    return candidates[position];
  }
}

template Extremes find_extremes(VectorView<const double>);
template Extremes find_extremes(VectorView<const int>);
template double order_statistic(VectorView<const double>, Index, Index);
template double order_statistic(VectorView<const int>, Index, Index);

// Each thread sorts the values between two quantiles of a sample.
std::vector<double> distinct_in_order(VectorView<const double> x) {
  constexpr Index kSample = 4096;
  std::vector<double> sample;
  for (Index i = 0; i < x.size; i += ceil_div(x.size, kSample)) sample.push_back(x[i]);
  std::ranges::sort(sample);
  const Index count = std::min<Index>(thread_count(), ceil_div(x.size, kSample));
  std::vector<std::vector<double>> parts(count);
  parallel_tasks(count, [&](Index k) {
    const double low = k == 0 ? -HUGE_VAL : sample[k * length(sample) / count];
    const bool last = k + 1 == count;
    const double high = last ? 0 : sample[(k + 1) * length(sample) / count];
    std::vector<double>& own = parts[k];
    for (Index i = 0; i < x.size; ++i) {
      if (x[i] >= low && (last || x[i] < high)) own.push_back(x[i]);
    }
    std::ranges::sort(own);
    own.erase(std::ranges::unique(own).begin(), own.end());
  });
  std::vector<double> all;
  for (const std::vector<double>& own : parts) all.insert(all.end(), own.begin(), own.end());
  return all;
}

}  // namespace gpublas::gam
