#include "gam/lanczos.h"

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "blas/products.h"
#include "core/interrupt.h"

namespace gpublas::gam {
namespace {

constexpr double kTolerance = 1e-10;  // of a residual, relative to its eigenvalue

// Lanczos's method, with each new vector made orthogonal to all the earlier ones.
class Lanczos {
 public:
  Lanczos(Backend& backend, Index order, const Multiplier& multiply)
      : products_{backend},
        multiply_(multiply),
        basis_(backend, order, order + 1),
        overlaps_(backend, order) {
    std::vector<double> start(order);
    for (Index i = 0; i < order; ++i) start[i] = std::sin(static_cast<double>(i * i + 1));
    backend.upload(start.data(), basis_.view().data, order * kBytes<double>);
    normalise(basis_.view().col(0));
  }

  Index steps() const { return length(diagonal_); }

  void step() {
    const MatrixView<double> earlier = basis_.view().col_range(0, steps() + 1);
    const VectorView<double> last = basis_.view().col(steps());
    const VectorView<double> next = basis_.view().col(steps() + 1);
    const VectorView<double> overlaps = overlaps_.view().segment(0, earlier.cols);
    multiply_(last, next);
    diagonal_.push_back(products_->dot(last, next));
    for (int pass = 0; pass < 2; ++pass) {
      products_.gemv(Trans::yes, 1, earlier, next, 0, overlaps);
      products_.gemv(Trans::no, -1, earlier, overlaps, 1, next);
    }
    beside_.push_back(normalise(next));
  }

  // In the coordinates of the basis.
  Eigenpairs largest(Index count) const {
    const Eigenpairs all = tridiagonal_eigenpairs(diagonal_, beside_);
    Index low = 0;
    Index high = steps();
    while (low + steps() - high < count) {
      std::fabs(all.values[low]) > std::fabs(all.values[high - 1]) ? ++low : --high;
    }
    Eigenpairs chosen{{}, HostMatrix(steps(), count)};
    for (Index j = 0; j < count; ++j) {
      const Index source = j < low ? j : high + j - low;
      chosen.values.push_back(all.values[source]);
      const double sign = all.vectors(0, source) < 0 ? -1 : 1;
      for (Index i = 0; i < steps(); ++i) chosen.vectors(i, j) = sign * all.vectors(i, source);
    }
    return chosen;
  }

  bool has_found(const Eigenpairs& pairs) const {
    const double noise = DBL_EPSILON * std::max(-pairs.values.front(), pairs.values.back());
    for (Index j = 0; j < length(pairs.values); ++j) {
      const double residual = std::fabs(beside_.back() * pairs.vectors(steps() - 1, j));
      if (residual > std::max(kTolerance * std::fabs(pairs.values[j]), noise)) return false;
    }
    return true;
  }

  HostMatrix expand(const HostMatrix& coordinates) const {
    return products_
        .times(basis_.view().col_range(0, steps()),
               Matrix<double>(products_.backend, coordinates).view())
        .to_host();
  }

 private:
  double normalise(VectorView<double> x) const {
    const double size = products_->nrm2(x);
    if (size > 0) products_->scal(1 / size, x);
    return size;
  }

  blas::Products<double> products_;
  const Multiplier& multiply_;
  Matrix<double> basis_;
  Buffer<double> overlaps_;
  std::vector<double> diagonal_;
  std::vector<double> beside_;
};

}  // namespace

Eigenpairs largest_eigenpairs(Backend& backend, Index order, const Multiplier& multiply,
                              Index count) {
  Lanczos lanczos(backend, order, multiply);
  for (Index goal = count;;) {
    goal = std::min(order, goal + goal / 8 + 3);
    check_interrupt();
    while (lanczos.steps() < goal) lanczos.step();
    const Eigenpairs pairs = lanczos.largest(count);
    if (goal == order || lanczos.has_found(pairs)) {
      return {pairs.values, lanczos.expand(pairs.vectors)};
    }
  }
}

}  // namespace gpublas::gam
