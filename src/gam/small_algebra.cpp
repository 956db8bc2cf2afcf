#include "gam/small_algebra.h"

#include <Eigen/Eigenvalues>
#include <Eigen/QR>
#include <algorithm>
#include <cfloat>
#include <cmath>
#include <numeric>

namespace gpublas::gam {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

Eigen::Map<const MatrixXd> mapped(const HostMatrix& x) { return {x.values.data(), x.rows, x.cols}; }

HostMatrix stored(const MatrixXd& x) {
  HostMatrix result(x.rows(), x.cols());
  std::copy_n(x.data(), x.size(), result.values.begin());
  return result;
}

MatrixXd oriented(Trans trans, const HostMatrix& x) {
  return trans == Trans::no ? MatrixXd(mapped(x)) : MatrixXd(mapped(x).transpose());
}

}  // namespace

HostMatrix product(Trans transa, const HostMatrix& a, Trans transb, const HostMatrix& b) {
  return stored(oriented(transa, a) * oriented(transb, b));
}

std::vector<double> solve_made_positive(const HostMatrix& h, const std::vector<double>& g,
                                        double floor) {
  const Eigen::SelfAdjointEigenSolver<MatrixXd> eigen(oriented(Trans::no, h));
  const VectorXd sizes = eigen.eigenvalues().cwiseAbs();
  const VectorXd slopes =
      eigen.eigenvectors().transpose() * Eigen::Map<const VectorXd>(g.data(), h.rows);
  const VectorXd steps =
      slopes.cwiseQuotient(sizes.cwiseMax(std::max(floor * sizes.maxCoeff(), DBL_EPSILON)));
  const VectorXd x = eigen.eigenvectors() * steps;
  return {x.data(), x.data() + x.size()};
}

Eigenpairs tridiagonal_eigenpairs(const std::vector<double>& diagonal,
                                  const std::vector<double>& beside) {
  const Eigen::Map<const VectorXd> on(diagonal.data(), length(diagonal));
  const Eigen::Map<const VectorXd> off(beside.data(), on.size() - 1);
  // Eigen 3.4's test for convergence expects entries of about unit size.
  const double size = std::max(on.lpNorm<Eigen::Infinity>(), off.norm());
  Eigen::SelfAdjointEigenSolver<MatrixXd> eigen;
  eigen.computeFromTridiagonal(on / size, off / size);
  const VectorXd values = eigen.eigenvalues() * size;
  return {{values.data(), values.data() + values.size()}, stored(eigen.eigenvectors())};
}

// Householder QR is row-wise stable with column pivoting and rows in decreasing order of size.
GradedQr graded_qr(const HostMatrix& b) {
  const VectorXd sizes = mapped(b).cwiseAbs().rowwise().maxCoeff();
  Eigen::PermutationMatrix<Eigen::Dynamic> order(b.rows);
  int* rows = order.indices().data();
  std::iota(rows, rows + b.rows, 0);
  std::stable_sort(rows, rows + b.rows, [&](int i, int j) { return sizes[i] > sizes[j]; });

  const Eigen::ColPivHouseholderQR<MatrixXd> qr(MatrixXd(order.transpose() * mapped(b)));
  const MatrixXd q = qr.householderQ() * MatrixXd::Identity(b.rows, b.cols);
  const MatrixXd r = qr.matrixR().topRows(b.cols).triangularView<Eigen::Upper>();
  MatrixXd inverse = MatrixXd::Identity(b.cols, b.cols);
  r.triangularView<Eigen::Upper>().solveInPlace(inverse);
  return {stored(order * q), stored(r * qr.colsPermutation().transpose()),
          stored(qr.colsPermutation() * inverse)};
}

// Cholesky's algorithm in the given order, leaving a column of zeros for each negligible pivot.
std::vector<Index> dependent_columns(HostMatrix gram, double tolerance) {
  const Index n = gram.rows;
  Eigen::Map<MatrixXd> a(gram.values.data(), n, n);
  std::vector<Index> dependent;
  for (Index j = 0; j < n; ++j) {
    const double size = a(j, j);
    auto column = a.col(j).tail(n - j);
    column.noalias() -= a.block(j, 0, n - j, j) * a.row(j).head(j).transpose();
    if (column[0] > tolerance * size) {
      column /= std::sqrt(column[0]);
    } else {
      column.setZero();
      dependent.push_back(j);
    }
  }
  return dependent;
}

}  // namespace gpublas::gam
