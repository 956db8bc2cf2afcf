#include "backend/cpu/fortran.h"

#include <R_ext/BLAS.h>

#include <algorithm>

#include "backend/cpu/backend.h"
#include "backend/cpu/blas.h"
#include "backend/cpu/loops.h"
#include "backend/cpu/widened.h"

namespace gpublas::cpu {

template <typename T>
void Level3<T>::gemm(Trans transa, Trans transb, T alpha, MatrixIn a, MatrixIn b, T beta,
                     MatrixOut c) {
  in_double(
      [&](auto z, auto x, auto y) {
        fortran(F77_NAME(dgemm), transa, transb, z.rows, z.cols, cols_of(x, transa), double{alpha},
                x.data, x.ld, y.data, y.ld, double{beta}, z.data, z.ld);
      },
      c, a, b);
}

template <typename T>
void Level3<T>::symm(Side side, Uplo uplo, T alpha, MatrixIn a, MatrixIn b, T beta, MatrixOut c) {
  in_double(
      [&](auto z, auto x, auto y) {
        fortran(F77_NAME(dsymm), side, uplo, z.rows, z.cols, double{alpha}, x.data, x.ld, y.data,
                y.ld, double{beta}, z.data, z.ld);
      },
      c, a, b);
}

template <typename T>
void Level3<T>::syrk(Uplo uplo, Trans trans, T alpha, MatrixIn a, T beta, MatrixOut c) {
  in_double(
      [&](auto z, auto x) {
        fortran(F77_NAME(dsyrk), uplo, trans, z.rows, cols_of(x, trans), double{alpha}, x.data,
                x.ld, double{beta}, z.data, z.ld);
      },
      c, a);
}

template <typename T>
void Level3<T>::syr2k(Uplo uplo, Trans trans, T alpha, MatrixIn a, MatrixIn b, T beta,
                      MatrixOut c) {
  in_double(
      [&](auto z, auto x, auto y) {
        fortran(F77_NAME(dsyr2k), uplo, trans, z.rows, cols_of(x, trans), double{alpha}, x.data,
                x.ld, y.data, y.ld, double{beta}, z.data, z.ld);
      },
      c, a, b);
}

template <typename T>
void Level3<T>::trmm(Side side, Uplo uplo, Trans trans, Diag diag, T alpha, MatrixIn a,
                     MatrixOut b) {
  in_double(
      [&](auto z, auto x) {
        fortran(F77_NAME(dtrmm), side, uplo, trans, diag, z.rows, z.cols, double{alpha}, x.data,
                x.ld, z.data, z.ld);
      },
      b, a);
}

template <typename T>
void Level3<T>::trsm(Side side, Uplo uplo, Trans trans, Diag diag, T alpha, MatrixIn a,
                     MatrixOut b) {
  in_double(
      [&](auto z, auto x) {
        fortran(F77_NAME(dtrsm), side, uplo, trans, diag, z.rows, z.cols, double{alpha}, x.data,
                x.ld, z.data, z.ld);
      },
      b, a);
}

template <typename T>
void Level3<T>::geam(Trans transa, Trans transb, T alpha, MatrixIn a, T beta, MatrixIn b,
                     MatrixOut c) {
  const auto term = [](T scalar, MatrixIn x, Trans trans, Index i, Index j) {
    return scalar == 0 ? 0 : scalar * (trans == Trans::no ? x(i, j) : x(j, i));
  };
  const bool plain = transa == Trans::no && transb == Trans::no;
  const Index tall = plain ? c.rows : kTransposeSide;
  over_ranges(ceil_div(c.cols, kTransposeSide), kTransposeSide * c.rows,
              [=](Index first, Index end) {
                for (Index left = first * kTransposeSide; left < end * kTransposeSide;
                     left += kTransposeSide) {
                  for (Index top = 0; top < c.rows; top += tall) {
                    for (Index j = left; j < std::min(left + kTransposeSide, c.cols); ++j) {
                      for (Index i = top; i < std::min(top + tall, c.rows); ++i) {
                        c(i, j) = term(alpha, a, transa, i, j) + term(beta, b, transb, i, j);
                      }
                    }
                  }
                }
              });
}

template <typename T>
void Level3<T>::dgmm(Side side, MatrixIn a, VectorIn x, MatrixOut c) {
  over_ranges(c.cols, c.rows, [=](Index first, Index end) {
    for (Index j = first; j < end; ++j) {
      for (Index i = 0; i < c.rows; ++i) c(i, j) = a(i, j) * x[side == Side::left ? i : j];
    }
  });
}

template class Level3<double>;
template class Level3<float>;

}  // namespace gpublas::cpu
