#include "gam/cubic_sums.h"

#include <algorithm>
#include <numeric>

namespace gpublas::gam {

CubicSums::Moments CubicSums::moved_away(const Moments& m, double step) {
  return {m[0], m[1] + step * m[0], m[2] + step * (2 * m[1] + step * m[0]),
          m[3] + step * (3 * m[2] + step * (3 * m[1] + step * m[0]))};
}

CubicSums::CubicSums(const std::vector<double>& knots, MatrixView<const double> coefficients)
    : functions_(coefficients.cols),
      below_((knots.size() + 1) * functions_),
      above_(below_.size()) {
  const Index count = length(knots);
  std::vector<Index> order(count);
  std::ranges::iota(order, 0);
  const auto before = [&](Index a, Index b) { return knots[a] < knots[b]; };
  if (!std::ranges::is_sorted(knots)) std::ranges::sort(order, before);
  for (const Index k : order) knots_.push_back(knots[k]);

  const auto take_in = [&](std::vector<Moments>& table, Index from, Index to, Index k,
                           double step) {
    for (Index j = 0; j < functions_; ++j) {
      table[to * functions_ + j] = moved_away(table[from * functions_ + j], step);
      table[to * functions_ + j][0] += coefficients(order[k], j);
    }
  };
  for (Index k = 0, back = count - 1; k < count; ++k, --back) {
    take_in(below_, k, k + 1, k, k == 0 ? 0 : knots_[k] - knots_[k - 1]);
    take_in(above_, back + 1, back, back, k == 0 ? 0 : knots_[back + 1] - knots_[back]);
  }
}

void CubicSums::at(double x, double* values) const {
  const Index k = std::ranges::upper_bound(knots_, x) - knots_.begin();
  const double past = k == 0 ? 0 : x - knots_[k - 1];
  const double ahead = k == length(knots_) ? 0 : knots_[k] - x;
  for (Index j = 0; j < functions_; ++j) {
    values[j] = moved_away(below_[k * functions_ + j], past)[3] +
                moved_away(above_[k * functions_ + j], ahead)[3];
  }
}

}  // namespace gpublas::gam
