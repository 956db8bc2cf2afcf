// The correlation at h is the mean of exp(-h^2 / 4S) over a gamma variable S of the given shape v.
// Its integrand in log S peaks at S = v + q, where q = h^2 / 4S. At t beyond the peak it has fallen
// by the factor exp(v t - (v + q)(e^t - 1) - q (e^-t - 1)). That dies so fast on both sides that
// the trapezoidal rule is exact to rounding, and nothing overflows, as a Bessel function would.
#include "gp/matern.h"

#include <algorithm>

#include "core/threads.h"
#include "kernels/covariance.h"

namespace gpublas::gp {
namespace {

using Table = kernels::MaternTable;

constexpr double kUnderflow = -750;
constexpr double kNegligible = -40;

// e^t - 1 - t, without the cancellation that a large shape would magnify.
double beyond_linear(double t) {
  if (std::fabs(t) > 0.1) return std::expm1(t) - t;
  double sum = 1;
  for (int k = 12; k > 2; --k) sum = 1 + sum * t / k;
  return sum * t * t / 2;
}

double area_under_peak(double shape, double q) {
  const double step = std::min(0.22, 0.45 / std::sqrt(shape + 2 * q));
  double sum = 1;
  for (const double stride : {step, -step}) {
    double fall = 0;
    for (int k = 1; fall > kNegligible; ++k) {
      fall = -(shape + q) * beyond_linear(k * stride) - q * beyond_linear(-k * stride);
      sum += std::exp(fall);
    }
  }
  return sum * step;
}

class LogCorrelation {
 public:
  // For a small shape the left tail at h = 0 is too long to sum.
  explicit LogCorrelation(double shape)
      : shape_(shape),
        whole_(shape < 1 ? std::tgamma(shape) * std::exp(shape) / std::pow(shape, shape)
                         : area_under_peak(shape, 0)) {}

  double operator()(double h) const {
    const double q = h * h / (2 * (shape_ + std::hypot(shape_, h)));
    return shape_ * std::log1p(q / shape_) - 2 * q + std::log(area_under_peak(shape_, q) / whole_);
  }

 private:
  double shape_;
  double whole_;
};

// `t` runs from -1 to 1 across the interval.
double point_in(Index interval, double t) {
  const double part = static_cast<double>(interval % Table::kParts) + (t + 1) / 2;
  return std::ldexp(1 + part / Table::kParts,
                    static_cast<int>(interval / Table::kParts) + Table::kFirstOctave);
}

void interpolate(const LogCorrelation& function, Index interval, double* terms) {
  const auto wave = [](int order, int node) {
    return kernels::cos_pi(order * (node + 0.5) / Table::kTerms);
  };
  const double middle = function(point_in(interval, 0));
  std::fill_n(terms, Table::kTerms, 0);
  for (int node = 0; node < Table::kTerms; ++node) {
    const double rise = function(point_in(interval, wave(1, node))) - middle;
    for (int k = 0; k < Table::kTerms; ++k) terms[k] += 2 * rise * wave(k, node) / Table::kTerms;
  }
  terms[0] = terms[0] / 2 + middle;
}

}  // namespace

// A search over ranges and sills asks for one shape many times.
std::vector<double> matern_series(double shape) {
  static double last_shape = 0;
  static std::vector<double> series;
  if (shape == last_shape) return series;
  last_shape = 0;
  const LogCorrelation function(shape);
  Index intervals = Table::kParts;
  while (function(point_in(intervals, -1)) > kUnderflow) intervals += Table::kParts;
  series.resize(intervals * Table::kTerms);
  parallel_tasks(intervals, [&](Index k) { interpolate(function, k, &series[k * Table::kTerms]); });
  last_shape = shape;
  return series;
}

}  // namespace gpublas::gp
