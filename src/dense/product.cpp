#include "dense/product.h"

#include "blas/routines.h"

namespace gpublas::dense {
namespace {

// As in base R, whatever is not a matrix is a vector.
blas::Input shaped(blas::Input x, bool as_row) {
  if (x.array.rank == 2) return x;
  const Index size = x.array.size();
  x.array.rank = 2;
  x.array.rows = as_row ? 1 : size;
  x.array.cols = as_row ? size : 1;
  x.array.ld = std::max<Index>(x.array.rows, 1);
  return x;
}

}  // namespace

void product(const blas::Input& x, const blas::Input& y, blas::Target& result) {
  const blas::Input left = shaped(x, y.array.rank != 2 || y.array.rows != 1);
  const blas::Input right = shaped(y, left.array.cols == 1);
  blas::gemm(left, right, result, 1, 0, Trans::no, Trans::no);
}

// Base R's rules say which vectors are rows.
void cross_product(const blas::Input& x, const blas::Optional& y, Trans trans,
                   blas::Target& result) {
  const blas::Input& other = y.given() ? y : x;
  const Array& a = x.array;
  const Array& b = other.array;
  const bool left_is_row = trans == Trans::no && b.rank == 2 && b.cols == a.size();
  const bool right_is_row = a.rank == 2 ? a.rows == 1 : trans == Trans::yes && a.size() == 1;
  blas::gemm(shaped(x, left_is_row), shaped(other, right_is_row), result, 1, 0, trans,
             flipped(trans));
}

}  // namespace gpublas::dense
