// The BLAS that a back end supplies. Callers have checked the shapes, no dimension is zero, and no
// output overlaps an input.
#pragma once

#include "core/types.h"

namespace gpublas {

enum class Packing { full, band, packed };

// A level 2 operand in one of BLAS's storage schemes, with `below` and `above` diagonals beside the
// main one. A symmetric or triangular matrix has none on the side opposite to `uplo`.
template <typename T>
struct Structured {
  T* data;
  Index rows;
  Index cols;
  Index ld;
  Packing packing;
  Index below;
  Index above;
  Uplo uplo;
};

// The plane transformation (x, y) = (xx x + xy y, yx x + yy y).
struct Rotation {
  double xx;
  double xy;
  double yx;
  double yy;
};

enum class Extreme { largest, smallest };
enum class Part { upper, lower, whole };

// c = alpha op(x) diag(w) op(y)' + beta c, on `part` of c. Without `w.data` the weights are ones.
template <typename T>
struct Gram {
  Trans trans;
  T alpha;
  MatrixView<const T> x;
  MatrixView<const T> y;
  VectorView<const T> w;
  T beta;
  MatrixView<T> c;
  Part part;
  // Subtracted from the rows of op(x) and op(y). Only fused_gram() takes them, for a symmetric job.
  const T* centres = nullptr;

  Index depth() const { return cols_of(x, trans); }
  bool weighted() const { return w.data != nullptr; }
  bool symmetric() const { return x.data == y.data && x.ld == y.ld && c.rows == c.cols; }
};

template <typename T>
class Blas {
 public:
  using VectorIn = VectorView<const T>;
  using VectorOut = VectorView<T>;
  using MatrixIn = MatrixView<const T>;
  using MatrixOut = MatrixView<T>;
  using StructuredIn = Structured<const T>;

  virtual ~Blas() = default;

  // The strides of asum(), nrm2() and scal() are positive.
  virtual double asum(VectorIn x) = 0;
  virtual double nrm2(VectorIn x) = 0;
  virtual double dot(VectorIn x, VectorIn y) = 0;
  // The first position of the extreme absolute value, passing over NaN; -1 if all are NaN.
  virtual Index find(Extreme extreme, VectorIn x) = 0;
  virtual void scal(T alpha, VectorOut x) = 0;
  virtual void axpy(T alpha, VectorIn x, VectorOut y) = 0;
  virtual void copy(VectorIn x, VectorOut y) = 0;
  virtual void rotate(Rotation rotation, VectorOut x, VectorOut y) = 0;

  // Each stands for the routines of its kind in all storage schemes: symv() for sbmv and spmv too.
  virtual void gemv(Trans trans, T alpha, StructuredIn a, VectorIn x, T beta, VectorOut y) = 0;
  virtual void symv(T alpha, StructuredIn a, VectorIn x, T beta, VectorOut y) = 0;
  virtual void trmv(Trans trans, Diag diag, StructuredIn a, VectorOut x) = 0;
  virtual void trsv(Trans trans, Diag diag, StructuredIn a, VectorOut x) = 0;
  virtual void ger(T alpha, VectorIn x, VectorIn y, Structured<T> a) = 0;
  virtual void syr(T alpha, VectorIn x, Structured<T> a) = 0;
  virtual void syr2(T alpha, VectorIn x, VectorIn y, Structured<T> a) = 0;

  virtual void gemm(Trans transa, Trans transb, T alpha, MatrixIn a, MatrixIn b, T beta,
                    MatrixOut c) = 0;
  virtual void symm(Side side, Uplo uplo, T alpha, MatrixIn a, MatrixIn b, T beta, MatrixOut c) = 0;
  virtual void syrk(Uplo uplo, Trans trans, T alpha, MatrixIn a, T beta, MatrixOut c) = 0;
  virtual void syr2k(Uplo uplo, Trans trans, T alpha, MatrixIn a, MatrixIn b, T beta,
                     MatrixOut c) = 0;
  virtual void trmm(Side side, Uplo uplo, Trans trans, Diag diag, T alpha, MatrixIn a,
                    MatrixOut b) = 0;
  virtual void trsm(Side side, Uplo uplo, Trans trans, Diag diag, T alpha, MatrixIn a,
                    MatrixOut b) = 0;

  // An operand whose scalar is zero is not read.
  virtual void geam(Trans transa, Trans transb, T alpha, MatrixIn a, T beta, MatrixIn b,
                    MatrixOut c) = 0;
  virtual void dgmm(Side side, MatrixIn a, VectorIn x, MatrixOut c) = 0;

  // Does the job in one pass over x and y, or returns false where the routines above are faster.
  virtual bool fused_gram(const Gram<T>& job) = 0;
  // c = a b for `count` products in one call, or false. The steps between operands may be zero.
  virtual bool batched_gemm(MatrixIn a, Index a_step, MatrixIn b, Index b_step, MatrixOut c,
                            Index count) = 0;
};

// BLAS addresses a vector by its lowest element, whatever the sign of the stride.
template <typename T>
T* lowest(VectorView<T> x) {
  return x.stride < 0 ? &x[x.size - 1] : x.data;
}

template <typename T>
Structured<T> general(MatrixView<T> a) {
  return {a.data, a.rows, a.cols, a.ld, Packing::full, a.rows - 1, a.cols - 1, Uplo::upper};
}

template <typename T>
Structured<T> triangular(MatrixView<T> a, Uplo uplo) {
  const Index below = uplo == Uplo::lower ? a.rows - 1 : 0;
  return {a.data, a.rows, a.cols, a.ld, Packing::full, below, a.rows - 1 - below, uplo};
}

constexpr Part part_of(Uplo uplo) { return uplo == Uplo::upper ? Part::upper : Part::lower; }

GPUBLAS_HD constexpr bool contains(Part part, Index i, Index j) {
  return part == Part::whole || (part == Part::upper ? i <= j : i >= j);
}

}  // namespace gpublas
