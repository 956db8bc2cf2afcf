#include "dense/reshape.h"

#include "dense/cells.h"
#include "dense/copy.h"
#include "kernels/catalogue.h"

namespace gpublas::dense {

Array transposed(const Array& x) {
  constexpr Index kFewElements = 2 * kKiB;  // too few to repay a library call
  // A GPU library's tiles are as wide as a team, and would be mostly empty.
  const bool thin = std::min(x.rows, x.cols) < x.backend().tuning().team / 2;
  if (!is_real(x.type) || x.size() <= kFewElements || thin) {
    return triangle(x, Trans::yes, Part::whole, x.type);
  }
  Array result = Array::allocate(x.backend(), x.type, 2, x.cols, x.rows);
  const auto transpose = [&](auto one) {
    using T = decltype(one);
    x.backend().blas<T>().geam(Trans::yes, Trans::yes, one, x.view<T>(), 0, x.view<T>(),
                               result.view<T>());
  };
  x.type == kDouble ? transpose(1.0) : transpose(1.0F);
  return result;
}

Array triangle(const Array& x, Trans trans, Part part, DataType type) {
  const bool flips = trans == Trans::yes;
  Array result =
      Array::allocate(x.backend(), type, 2, flips ? x.cols : x.rows, flips ? x.rows : x.cols);
  x.backend().for_each(
      result.rows, result.cols,
      kernels::Triangle{flips ? cells_of(x).transposed() : cells_of(x), part, cells_of(result)});
  return result;
}

Array identity(Backend& backend, Index order) {
  Array result = Array::allocate(backend, kDouble, 2, order, order);
  clear(result);
  set_all(backend, diagonal_view(result).view<double>(), 1);
  return result;
}

}  // namespace gpublas::dense
