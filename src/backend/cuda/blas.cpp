// BLAS on cuBLAS, through its 64-bit entry points.
#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>
#include <utility>

#include "backend/cuda/backend.h"
#include "backend/cuda/queued.h"
#include "backend/cuda/structured.h"

namespace gpublas::cuda {
namespace {

// The cuBLAS arguments that stand for one of ours.
auto to_cublas(Trans trans) { return std::tuple(trans == Trans::no ? CUBLAS_OP_N : CUBLAS_OP_T); }
auto to_cublas(Uplo uplo) {
  return std::tuple(uplo == Uplo::upper ? CUBLAS_FILL_MODE_UPPER : CUBLAS_FILL_MODE_LOWER);
}
auto to_cublas(Side side) {
  return std::tuple(side == Side::left ? CUBLAS_SIDE_LEFT : CUBLAS_SIDE_RIGHT);
}
auto to_cublas(Diag diag) {
  return std::tuple(diag == Diag::unit ? CUBLAS_DIAG_UNIT : CUBLAS_DIAG_NON_UNIT);
}
template <typename T>
auto to_cublas(VectorView<T> x) {
  return std::tuple(lowest(x), x.stride);
}
template <typename T>
auto to_cublas(MatrixView<T> a) {
  return std::tuple(a.data, a.ld);
}
template <typename T>
auto to_cublas(Structured<T> a) {
  return std::tuple(a.data, a.ld);
}
template <typename Other>
auto to_cublas(Other value) {
  return std::tuple(value);
}

// A routine in both precisions, as the first two arguments of Cublas::call().
#define BOTH(name) cublasS##name##_64, cublasD##name##_64

template <typename T>
class Cublas final : public Blas<T> {
  using typename Blas<T>::VectorIn;
  using typename Blas<T>::VectorOut;
  using typename Blas<T>::MatrixIn;
  using typename Blas<T>::MatrixOut;
  using typename Blas<T>::StructuredIn;
  using In = Steps<const T>;

 public:
  explicit Cublas(CudaBackend& backend) : backend_(backend) {}

  double asum(VectorIn x) override { return result_of(BOTH(asum), x.size, x); }
  double nrm2(VectorIn x) override {
    const double norm = result_of(BOTH(nrm2), x.size, x);
    // cuBLAS 13 lets an infinite element hide a missing one.
    return std::isinf(norm) && std::isnan(asum(x)) ? NAN : norm;
  }
  double dot(VectorIn x, VectorIn y) override { return result_of(BOTH(dot), x.size, x, y); }
  Index find(Extreme extreme, VectorIn x) override { return find_extreme(backend_, extreme, x); }
  void scal(T alpha, VectorOut x) override { call(BOTH(scal), x.size, &alpha, x); }
  void axpy(T alpha, VectorIn x, VectorOut y) override { call(BOTH(axpy), x.size, &alpha, x, y); }
  void copy(VectorIn x, VectorOut y) override { call(BOTH(copy), x.size, x, y); }

  void rotate(Rotation h, VectorOut x, VectorOut y) override {
    const std::array<T, 5> param{-1, T(h.xx), T(h.yx), T(h.xy), T(h.yy)};
    if (h.xx == h.yy && h.xy == -h.yx) return call(BOTH(rot), x.size, x, y, &param[1], &param[3]);
    call(BOTH(rotm), x.size, x, y, param.data());
  }

  void gemv(Trans trans, T alpha, StructuredIn a, VectorIn x, T beta, VectorOut y) override {
    if (a.packing == Packing::full && std::max(a.rows, a.cols) <= kSmallProductSide) {
      return defer_product(y.size, 1,
                           {In::of({a.data, a.rows, a.cols, a.ld}, trans), In::of(x),
                            Steps<T>::of(y), alpha, beta, static_cast<int>(x.size)});
    }
    if (a.packing == Packing::full) {
      return call(BOTH(gemv), trans, a.rows, a.cols, &alpha, a, x, &beta, y);
    }
    if (multiply_structured<T>(backend_, {trans, false, Diag::stored, alpha, a, x, beta, y}))
      return;
    call(BOTH(gbmv), trans, a.rows, a.cols, a.below, a.above, &alpha, a, x, &beta, y);
  }

  void symv(T alpha, StructuredIn a, VectorIn x, T beta, VectorOut y) override {
    if (a.packing == Packing::full) return call(BOTH(symv), a.uplo, a.rows, &alpha, a, x, &beta, y);
    if (multiply_structured<T>(backend_, {Trans::no, true, Diag::stored, alpha, a, x, beta, y}))
      return;
    if (a.packing == Packing::packed) {
      return call(BOTH(spmv), a.uplo, a.rows, &alpha, a.data, x, &beta, y);
    }
    call(BOTH(sbmv), a.uplo, a.rows, a.below + a.above, &alpha, a, x, &beta, y);
  }

  void trmv(Trans trans, Diag diag, StructuredIn a, VectorOut x) override {
    if (multiply_triangle(backend_, trans, diag, a, x)) return;
    if (a.packing == Packing::full) return call(BOTH(trmv), a.uplo, trans, diag, a.rows, a, x);
    if (a.packing == Packing::packed)
      return call(BOTH(tpmv), a.uplo, trans, diag, a.rows, a.data, x);
    call(BOTH(tbmv), a.uplo, trans, diag, a.rows, a.below + a.above, a, x);
  }

  void trsv(Trans trans, Diag diag, StructuredIn a, VectorOut x) override {
    if (a.packing == Packing::full) return call(BOTH(trsv), a.uplo, trans, diag, a.rows, a, x);
    if (a.packing == Packing::packed)
      return call(BOTH(tpsv), a.uplo, trans, diag, a.rows, a.data, x);
    call(BOTH(tbsv), a.uplo, trans, diag, a.rows, a.below + a.above, a, x);
  }

  void ger(T alpha, VectorIn x, VectorIn y, Structured<T> a) override {
    call(BOTH(ger), a.rows, a.cols, &alpha, x, y, a);
  }

  void syr(T alpha, VectorIn x, Structured<T> a) override {
    if (a.packing == Packing::full) return call(BOTH(syr), a.uplo, a.rows, &alpha, x, a);
    update_packed<T>(backend_, alpha, x, {}, a);
  }

  void syr2(T alpha, VectorIn x, VectorIn y, Structured<T> a) override {
    if (a.packing == Packing::full) return call(BOTH(syr2), a.uplo, a.rows, &alpha, x, y, a);
    update_packed(backend_, alpha, x, y, a);
  }

  void gemm(Trans transa, Trans transb, T alpha, MatrixIn a, MatrixIn b, T beta,
            MatrixOut c) override {
    const Index depth = cols_of(a, transa);
    if (std::max({c.rows, c.cols, depth}) <= kSmallProductSide) {
      return defer_product(c.rows, c.cols,
                           {In::of(a, transa), In::of(b, transb), Steps<T>::of(c), alpha, beta,
                            static_cast<int>(depth)});
    }
    call(BOTH(gemm), transa, transb, c.rows, c.cols, depth, &alpha, a, b, &beta, c);
  }

  void symm(Side side, Uplo uplo, T alpha, MatrixIn a, MatrixIn b, T beta, MatrixOut c) override {
    call(BOTH(symm), side, uplo, c.rows, c.cols, &alpha, a, b, &beta, c);
  }

  void syrk(Uplo uplo, Trans trans, T alpha, MatrixIn a, T beta, MatrixOut c) override {
    call(BOTH(syrk), uplo, trans, c.rows, cols_of(a, trans), &alpha, a, &beta, c);
  }

  void syr2k(Uplo uplo, Trans trans, T alpha, MatrixIn a, MatrixIn b, T beta,
             MatrixOut c) override {
    call(BOTH(syr2k), uplo, trans, c.rows, cols_of(a, trans), &alpha, a, b, &beta, c);
  }

  void trmm(Side side, Uplo uplo, Trans trans, Diag diag, T alpha, MatrixIn a,
            MatrixOut b) override {
    call(BOTH(trmm), side, uplo, trans, diag, b.rows, b.cols, &alpha, a, b, b);
  }

  void trsm(Side side, Uplo uplo, Trans trans, Diag diag, T alpha, MatrixIn a,
            MatrixOut b) override {
    call(BOTH(trsm), side, uplo, trans, diag, b.rows, b.cols, &alpha, a, b);
  }

  void geam(Trans transa, Trans transb, T alpha, MatrixIn a, T beta, MatrixIn b,
            MatrixOut c) override {
    call(BOTH(geam), transa, transb, c.rows, c.cols, &alpha, a, &beta, b, c);
  }

  void dgmm(Side side, MatrixIn a, VectorIn x, MatrixOut c) override {
    call(BOTH(dgmm), side, c.rows, c.cols, a, x, c);
  }

  bool fused_gram(const Gram<T>& job) override { return cuda::fused_gram(backend_, job); }

  bool batched_gemm(MatrixIn a, Index a_step, MatrixIn b, Index b_step, MatrixOut c,
                    Index count) override {
    const T one = 1;
    const T zero = 0;
    call(BOTH(gemmStridedBatched), Trans::no, Trans::no, c.rows, c.cols, a.cols, &one, a, a_step, b,
         b_step, &zero, c, c.ld * c.cols, count);
    return true;
  }

 private:
  void defer_product(Index rows, Index cols, const SmallProduct<T>& product) {
    enqueue(backend_.context(), rows, cols, product);
  }

  template <typename Single, typename Double, typename... Arguments>
  void call(Single in_single, Double in_double, Arguments... arguments) {
    const auto routine =
        std::get<std::is_same_v<T, float> ? 0 : 1>(std::pair(in_single, in_double));
    check(std::apply(
        routine, std::tuple_cat(std::tuple(backend_.context().blas()), to_cublas(arguments)...)));
  }

  template <typename... Arguments>
  double result_of(Arguments... arguments) {
    T result = 0;
    call(arguments..., &result);
    return result;
  }

  CudaBackend& backend_;
};

}  // namespace

template <typename T>
std::unique_ptr<Blas<T>> make_blas(CudaBackend& backend) {
  return std::make_unique<Cublas<T>>(backend);
}

template std::unique_ptr<Blas<double>> make_blas(CudaBackend&);
template std::unique_ptr<Blas<float>> make_blas(CudaBackend&);

}  // namespace gpublas::cuda
