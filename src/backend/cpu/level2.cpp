// Every routine walks the stored part of each column.
#include <algorithm>

#include "backend/cpu/backend.h"
#include "backend/cpu/blas.h"
#include "backend/cpu/loops.h"
#include "core/buffer.h"
#include "kernels/structured.h"

namespace gpublas::cpu {
namespace {

using kernels::Column;
using kernels::column;
using kernels::height;
using kernels::off_diagonal;

template <typename T>
double inner(Column<const T> part, const T* x) {
  return sum_over(part.first, part.end, [&](Index i) { return double{part.values[i]} * x[i]; });
}

template <typename T>
void add_multiple(Column<const T> part, T* y, T factor) {
  for (Index i = part.first; i < part.end; ++i) y[i] += factor * part.values[i];
}

// A vector's elements side by side: in place, or in a copy that is written back.
template <typename T>
class Adjacent {
 public:
  explicit Adjacent(VectorView<T> x) : x_(x), copy_(backend(), x.stride == 1 ? 0 : x.size) {
    for (Index i = 0; i < copy_.size(); ++i) copy_.data()[i] = x[i];
  }
  Adjacent(const Adjacent&) = delete;
  Adjacent& operator=(const Adjacent&) = delete;
  ~Adjacent() {
    if constexpr (!std::is_const_v<T>) {
      for (Index i = 0; i < copy_.size(); ++i) x_[i] = copy_.data()[i];
    }
  }

  T* data() const { return x_.stride == 1 ? x_.data : copy_.data(); }

 private:
  VectorView<T> x_;
  Buffer<std::remove_const_t<T>> copy_;
};

// Sets y to alpha (A x + B' x) + beta y, for parts A and B of a, each given by a function from j to
// a column. A task owns a range of y, so no two threads write to one element.
template <typename T, typename Plain, typename Transposed>
void multiply(Structured<const T> a, Plain plain, Transposed transposed, T alpha,
              VectorView<const T> x, T beta, VectorView<T> y) {
  constexpr bool kPlain = !std::is_null_pointer_v<Plain>;
  const Adjacent<const T> adjacent(x);
  const T* in = adjacent.data();
  const Index work = kPlain ? std::min(a.below + a.above + 1, a.cols) : height(a);
  const Index grain = std::max(ceil_div(kGrain, work), kPlain ? kShortestRun : 1);
  parallel_ranges(y.size, grain, [&](Index first, Index end) {
    std::vector<double> sums(end - first);
    vectorised([=, sums = sums.data()] {
      if constexpr (kPlain) {
        const Index stop = std::min(a.cols, end + a.above);
        for (Index j = std::max<Index>(0, first - a.below); j < stop; ++j) {
          const Column<const T> part = plain(j).within(first, end);
          for (Index i = part.first; i < part.end; ++i) {
            sums[i - first] += double{in[j]} * part.values[i];
          }
        }
      }
      for (Index i = first; i < end; ++i) {
        if constexpr (!std::is_null_pointer_v<Transposed>)
          sums[i - first] += inner(transposed(i), in);
        y[i] = static_cast<T>(alpha * sums[i - first] + (beta == 0 ? 0 : beta * y[i]));
      }
    });
  });
}

// Adds `sign` times the product with the triangle's columns [first, end), outside those same rows.
template <typename T>
void add_outside_panel(Structured<const T> a, bool plain, T sign, Index first, Index end, T* x) {
  const bool upper = a.uplo == Uplo::upper;
  const Index low = upper ? std::max<Index>(0, first - a.above) : end;
  const Index high = upper ? first : std::min(a.rows, end + a.below);
  if (low == high) return;
  if (plain) {
    parallel_ranges(high - low, kShortestRun, [&](Index top, Index bottom) {
      vectorised([=] {
        for (Index j = first; j < end; ++j) {
          add_multiple(column(a, j).within(low + top, low + bottom), x, sign * x[j]);
        }
      });
    });
  } else {
    over_ranges(end - first, high - low, [=](Index left, Index right) {
      for (Index j = first + left; j < first + right; ++j) {
        x[j] += sign * static_cast<T>(inner(column(a, j).within(low, high), x));
      }
    });
  }
}

// x = op(a) x, or the solution of op(a) x = x, in the order in which no element is overwritten
// before its last use. Only the panel on the diagonal is serial.
template <bool kSolve, typename T>
void apply_triangle(Trans trans, Diag diag, Structured<const T> a, VectorView<T> vector) {
  const Adjacent<T> adjacent(vector);
  T* x = adjacent.data();
  const bool plain = trans == Trans::no;
  const bool increasing = (plain == (a.uplo == Uplo::upper)) != kSolve;
  const T sign = kSolve ? -1 : 1;
  for (Index done = 0; done < a.cols; done += kTrianglePanel) {
    const Index count = std::min(kTrianglePanel, a.cols - done);
    const Index first = increasing ? done : a.cols - done - count;
    if (plain != kSolve) add_outside_panel(a, plain, sign, first, first + count, x);
    vectorised([=] {
      for (Index k = 0; k < count; ++k) {
        const Index j = first + (increasing ? k : count - 1 - k);
        const Column<const T> rest = off_diagonal(a, j).within(first, first + count);
        const T diagonal = diag == Diag::unit ? 1 : column(a, j).values[j];
        const T before = x[j];
        const double others = plain ? 0 : inner(rest, x);
        x[j] = static_cast<T>(kSolve ? (before - others) / diagonal : before * diagonal + others);
        if (plain) add_multiple(rest, x, kSolve ? -x[j] : before);
      }
    });
    if (plain == kSolve) add_outside_panel(a, plain, sign, first, first + count, x);
  }
}

// a(i, j) += term(x, y, i, j) on the stored part.
template <typename T, typename Term>
void update(Structured<T> a, VectorView<const T> x, VectorView<const T> y, Term term) {
  const Adjacent<const T> left(x);
  const Adjacent<const T> right(y);
  over_ranges(a.cols, height(a), [=, u = left.data(), v = right.data()](Index first, Index end) {
    for (Index j = first; j < end; ++j) {
      const Column<T> part = column(a, j);
      const auto at = term(u, v, j);
      for (Index i = part.first; i < part.end; ++i) part.values[i] += at(i);
    }
  });
}

}  // namespace

template <typename T>
void Level2<T>::gemv(Trans trans, T alpha, StructuredIn a, VectorIn x, T beta, VectorOut y) {
  const auto columns = [a](Index j) { return column(a, j); };
  if (trans == Trans::no) return multiply(a, columns, nullptr, alpha, x, beta, y);
  multiply(a, nullptr, columns, alpha, x, beta, y);
}

template <typename T>
void Level2<T>::symv(T alpha, StructuredIn a, VectorIn x, T beta, VectorOut y) {
  multiply(
      a, [a](Index j) { return column(a, j); }, [a](Index j) { return off_diagonal(a, j); }, alpha,
      x, beta, y);
}

template <typename T>
void Level2<T>::trmv(Trans trans, Diag diag, StructuredIn a, VectorOut x) {
  apply_triangle<false>(trans, diag, a, x);
}

template <typename T>
void Level2<T>::trsv(Trans trans, Diag diag, StructuredIn a, VectorOut x) {
  apply_triangle<true>(trans, diag, a, x);
}

template <typename T>
void Level2<T>::ger(T alpha, VectorIn x, VectorIn y, Structured<T> a) {
  update(a, x, y, [alpha](const T* u, const T* v, Index j) {
    return [u, factor = alpha * v[j]](Index i) { return factor * u[i]; };
  });
}

template <typename T>
void Level2<T>::syr(T alpha, VectorIn x, Structured<T> a) {
  ger(alpha, x, x, a);
}

template <typename T>
void Level2<T>::syr2(T alpha, VectorIn x, VectorIn y, Structured<T> a) {
  update(a, x, y, [alpha](const T* u, const T* v, Index j) {
    return [u, v, uj = alpha * u[j], vj = alpha * v[j]](Index i) { return vj * u[i] + uj * v[i]; };
  });
}

template class Level2<double>;
template class Level2<float>;

}  // namespace gpublas::cpu
