// BLAS on the CPU. Levels 1 and 2 are bound by memory, so plain threaded loops serve both
// precisions and all storage schemes. Level 3 is R's BLAS, which has only double precision. Each
// class adds one level, in the file of that name.
#pragma once

#include "core/blas.h"

namespace gpublas::cpu {

template <typename T>
bool tall_gram(const Gram<T>& job);

template <typename T>
class Level1 : public Blas<T> {
 public:
  using typename Blas<T>::VectorIn;
  using typename Blas<T>::VectorOut;

  double asum(VectorIn x) override;
  double nrm2(VectorIn x) override;
  double dot(VectorIn x, VectorIn y) override;
  Index find(Extreme extreme, VectorIn x) override;
  void scal(T alpha, VectorOut x) override;
  void axpy(T alpha, VectorIn x, VectorOut y) override;
  void copy(VectorIn x, VectorOut y) override;
  void rotate(Rotation rotation, VectorOut x, VectorOut y) override;
};

template <typename T>
class Level2 : public Level1<T> {
 public:
  using typename Blas<T>::VectorIn;
  using typename Blas<T>::VectorOut;
  using typename Blas<T>::StructuredIn;

  void gemv(Trans trans, T alpha, StructuredIn a, VectorIn x, T beta, VectorOut y) override;
  void symv(T alpha, StructuredIn a, VectorIn x, T beta, VectorOut y) override;
  void trmv(Trans trans, Diag diag, StructuredIn a, VectorOut x) override;
  void trsv(Trans trans, Diag diag, StructuredIn a, VectorOut x) override;
  void ger(T alpha, VectorIn x, VectorIn y, Structured<T> a) override;
  void syr(T alpha, VectorIn x, Structured<T> a) override;
  void syr2(T alpha, VectorIn x, VectorIn y, Structured<T> a) override;
};

template <typename T>
class Level3 final : public Level2<T> {
 public:
  using typename Blas<T>::VectorIn;
  using typename Blas<T>::MatrixIn;
  using typename Blas<T>::MatrixOut;

  void gemm(Trans transa, Trans transb, T alpha, MatrixIn a, MatrixIn b, T beta,
            MatrixOut c) override;
  void symm(Side side, Uplo uplo, T alpha, MatrixIn a, MatrixIn b, T beta, MatrixOut c) override;
  void syrk(Uplo uplo, Trans trans, T alpha, MatrixIn a, T beta, MatrixOut c) override;
  void syr2k(Uplo uplo, Trans trans, T alpha, MatrixIn a, MatrixIn b, T beta, MatrixOut c) override;
  void trmm(Side side, Uplo uplo, Trans trans, Diag diag, T alpha, MatrixIn a,
            MatrixOut b) override;
  void trsm(Side side, Uplo uplo, Trans trans, Diag diag, T alpha, MatrixIn a,
            MatrixOut b) override;
  void geam(Trans transa, Trans transb, T alpha, MatrixIn a, T beta, MatrixIn b,
            MatrixOut c) override;
  void dgmm(Side side, MatrixIn a, VectorIn x, MatrixOut c) override;

  bool fused_gram(const Gram<T>& job) override { return tall_gram(job); }
  bool batched_gemm(MatrixIn /*a*/, Index /*a_step*/, MatrixIn /*b*/, Index /*b_step*/,
                    MatrixOut /*c*/, Index /*count*/) override {
    return false;
  }
};

}  // namespace gpublas::cpu
