#include "blas/products.h"

#include <algorithm>

#include "kernels/catalogue.h"

namespace gpublas::blas {
namespace {

// A symmetric product is computed as this many panels of its lower triangle, none narrower than
// gemm needs for full speed.
constexpr Index kPanels = 8;
constexpr Index kNarrowestPanel = 256;

// Rows [first, first + count) of op(a).
template <typename T>
MatrixView<T> lines(MatrixView<T> a, Trans trans, Index first, Index count) {
  return trans == Trans::no ? a.row_range(first, count) : a.col_range(first, count);
}

// Weights a block of y at a time, and multiplies with the back end's gemm.
template <typename T>
void gram_in_blocks(Backend& backend, const Gram<T>& job) {
  Blas<T>& blas = backend.blas<T>();
  const Trans across = flipped(job.trans);
  const Index rows = job.c.rows;
  const Index cols = job.c.cols;
  const Index panel = job.symmetric() ? std::max(kNarrowestPanel, ceil_div(cols, kPanels)) : cols;
  const Index most = job.weighted()
                         ? std::min(job.depth(), ceil_div(backend.work_bytes(), cols * kBytes<T>))
                         : job.depth();
  const Buffer<T> space(backend, job.weighted() ? most * cols : 0);
  const Matrix<T> sum(backend, rows, cols);
  for (Index first = 0; first < job.depth(); first += most) {
    const Index count = std::min(most, job.depth() - first);
    const MatrixView<const T> x = lines(job.x, across, first, count);
    MatrixView<const T> y = lines(job.y, across, first, count);
    if (job.weighted()) {
      const MatrixView<T> weighted{space.data(), y.rows, y.cols, y.rows};
      blas.dgmm(job.trans == Trans::yes ? Side::left : Side::right, y, job.w.segment(first, count),
                weighted);
      y = weighted;
    }
    for (Index j = 0; j < cols; j += panel) {
      const Index width = std::min(panel, cols - j);
      blas.gemm(job.trans, across, 1, lines(x, job.trans, j, rows - j),
                lines(y, job.trans, j, width), first == 0 ? 0 : 1,
                sum.view().block(j, j, rows - j, width));
    }
  }
  backend.for_each(rows, cols, kernels::FinishGram<T>{sum.view(), kernels::gram_output(job)});
}

}  // namespace

template <typename T>
void Products<T>::rescale(T beta, MatrixView<T> x, Part part) const {
  if (beta != 1) backend.for_each(x.rows, x.cols, kernels::Rescale<T>{x, beta, part});
}

template <typename T>
void Products<T>::mirror(MatrixView<T> x, Uplo stored) const {
  backend.for_each(x.rows, x.cols, kernels::Mirror<T>{x, stored});
}

template <typename T>
void Products<T>::gemv(Trans trans, T alpha, MatrixIn a, VectorView<const T> x, T beta,
                       VectorView<T> y) const {
  if (a.empty() || alpha == 0) return rescale(beta, y);
  (*this)->gemv(trans, alpha, general(a), x, beta, y);
}

template <typename T>
void Products<T>::gemm(Trans transa, Trans transb, T alpha, MatrixIn a, MatrixIn b, T beta,
                       MatrixView<T> c) const {
  if (a.empty() || b.empty() || alpha == 0) return rescale(beta, c);
  if (c.cols == 1) {
    return gemv(transa, alpha, a, transb == Trans::no ? b.col(0) : b.row(0), beta, c.col(0));
  }
  if (c.rows == 1) {
    return gemv(flipped(transb), alpha, b, transa == Trans::no ? a.row(0) : a.col(0), beta,
                c.row(0));
  }
  if (transa != transb) return gram({transa, alpha, a, b, {}, beta, c, Part::whole});
  (*this)->gemm(transa, transb, alpha, a, b, beta, c);
}

template <typename T>
void Products<T>::gram(const Gram<T>& job) const {
  if (job.x.empty() || job.y.empty() || job.alpha == 0) return rescale(job.beta, job.c, job.part);
  if ((*this)->fused_gram(job)) return;
  if (job.weighted()) return gram_in_blocks(backend, job);

  const bool whole = job.part == Part::whole;
  const bool suits_syrk = job.symmetric() && job.c.rows >= backend.tuning().narrowest_syrk;
  if (suits_syrk && (!whole || job.beta == 0)) {
    const Uplo uplo = job.part == Part::upper ? Uplo::upper : Uplo::lower;
    (*this)->syrk(uplo, job.trans, job.alpha, job.x, job.beta, job.c);
    if (whole) mirror(job.c, uplo);
  } else if (whole) {
    (*this)->gemm(job.trans, flipped(job.trans), job.alpha, job.x, job.y, job.beta, job.c);
  } else {
    gram_in_blocks(backend, job);
  }
}

template <typename T>
Matrix<T> Products<T>::times(MatrixIn a, MatrixIn b) const {
  Matrix<T> c(backend, a.rows, b.cols);
  gemm(Trans::no, Trans::no, 1, a, b, 0, c.view());
  return c;
}

template struct Products<double>;
template struct Products<float>;

}  // namespace gpublas::blas
