#include "gam/design.h"

#include <numeric>
#include <utility>

#include "blas/products.h"
#include "dense/copy.h"
#include "kernels/catalogue.h"

namespace gpublas::gam {

Design::Design(Backend& backend, RowData& data, const DesignSpec& spec)
    : backend_(backend), map_(backend, 0, 0), orthogonaliser_(backend, spec.orthogonaliser) {
  arrange(data, spec);
  allocate_tiles(spec.rows);
}

std::vector<TermLayout> Design::layouts() const {
  std::vector<TermLayout> layouts;
  layouts.reserve(groups_.size());
  for (const Group& group : groups_) layouts.push_back(group.layout);
  return layouts;
}

void Design::arrange(RowData& data, const DesignSpec& spec) {
  std::vector<Term> terms;
  Index all_columns = 1;
  Index residual_column = 0;
  for (const TermSpec& term : spec.terms) {
    const TermLayout& layout = terms.emplace_back(backend_, data, spec.rows, term.margins).layout();
    all_columns += layout.columns;
    if (layout.cells() == 1) residual_column += layout.columns;
  }

  TermLayout& dense = groups_.emplace_back().layout;
  dense.columns = residual_column + 1;
  dense.offsets.resize(dense.columns);
  std::iota(dense.offsets.begin(), dense.offsets.end(), 0);

  map_ = BlockMap(backend_, all_columns, spec.coefficients + 1);
  Index next_dense = 0;
  Index next_sparse = residual_column + 1;
  for (std::size_t t = 0; t < terms.size(); ++t) {
    TermLayout layout = terms[t].layout();
    const bool is_dense = layout.cells() == 1;
    Index& next = is_dense ? next_dense : next_sparse;
    layout.first_column = std::exchange(next, next + layout.columns);
    for (const MapBlock& block : spec.terms[t].blocks) {
      const Index column = layout.first_column + block.column;
      if (block.matrix.empty()) {
        map_.add_identity(column, block.coefficient, block.size);
      } else {
        map_.add(column, block.coefficient, block.matrix);
      }
    }
    if (!is_dense) groups_.emplace_back().layout = std::move(layout);
    (is_dense ? groups_.front() : groups_.back()).terms.push_back(std::move(terms[t]));
  }
  map_.add_identity(residual_column, spec.coefficients, 1);
}

void Design::allocate_tiles(Index rows) {
  Index row_bytes = 0;
  for (const Group& group : groups_) row_bytes += (group.layout.width() + 1) * kBytes<double>;
  const Index count = ceil_div(rows, ceil_div(backend_.work_bytes(), row_bytes));
  const Index most = ceil_div(rows, count);
  for (Index first = 0; first < rows; first += most) {
    blocks_.push_back({length(blocks_), first, std::min(most, rows - first)});
  }
  for (Group& group : groups_) {
    group.bases = {backend_, group.layout.bases};
    group.offsets = {backend_, group.layout.offsets};
    group.values = {backend_, group.layout.width(), most};
    group.cells = {backend_, group.layout.cells() > 1 ? most : 0};
  }
}

MatrixView<double> Design::tile(const Group& group) const {
  return group.values.view().col_range(0, loaded_.count);
}

void Design::load(const Block& block) {
  if (block.number == loaded_.number) return;
  loaded_ = block;
  for (const Group& group : groups_) {
    Index first_value = 0;
    for (const Term& term : group.terms) {
      const Index width = term.layout().width();
      term.evaluate(block.first, tile(group).row_range(first_value, width), group.cells.data());
      first_value += width;
    }
  }
  if (orthogonaliser_.rows() > 0) {
    backend_.blas<double>().trsm(Side::left, Uplo::upper, Trans::yes, Diag::stored, 1,
                                 orthogonaliser_.view(),
                                 tile(groups_.front()).row_range(0, orthogonaliser_.rows()));
  }
}

Matrix<double> Design::column_coefficients(std::vector<double> coefficients) const {
  coefficients.push_back(0);  // for the residual's column
  return map_.multiply(Side::left, Trans::no, Matrix<double>(backend_, coefficients).view());
}

Matrix<double> Design::column_covariance(MatrixView<const double> covariance) const {
  const Matrix<double> padded = dense::zeros(backend_, map_.cols(), map_.cols());
  backend_.for_each(covariance.rows, covariance.cols,
                    kernels::Copy<double, double>{covariance, padded.view()});
  return map_.sandwich(Trans::no, padded.view());
}

// Without the residual.
kernels::TermRows Design::rows_of(const Group& group) const {
  const Index width = group.layout.width() - (&group == groups_.data() ? 1 : 0);
  return {tile(group).row_range(0, width), group.cells.data(), group.bases.data(),
          group.offsets.data(), group.layout.first_column};
}

void Design::add_predictor(const Matrix<double>& column_coefficients, double* eta) const {
  for (const Group& group : groups_) {
    backend_.for_each(loaded_.count, 1,
                      kernels::AddTerm{rows_of(group), column_coefficients.view().data, eta});
  }
}

void Design::add_variance(const Matrix<double>& column_covariance, double* variances) const {
  const MatrixView<const double> covariance = column_covariance.view();
  // The dense columns can be many, and with each other they take one large product.
  const MatrixView<const double> dense = rows_of(groups_.front()).values;
  const Matrix<double> half =
      blas::Products<double>{backend_}.times(covariance.block(0, 0, dense.rows, dense.rows), dense);
  backend_.for_each(loaded_.count, 1, kernels::AddColumnProducts{dense, half.view(), variances});
  for (Index s = 1; s < length(groups_); ++s) {
    for (Index t = 0; t <= s; ++t) {
      backend_.for_each(
          loaded_.count, 1,
          kernels::AddVariance{rows_of(groups_[s]), rows_of(groups_[t]), covariance, variances});
    }
  }
}

VectorView<double> Design::residuals() const {
  const MatrixView<double> dense = tile(groups_.front());
  return dense.row(dense.rows - 1);
}

std::vector<TermTile> Design::tiles() const {
  std::vector<TermTile> tiles;
  tiles.reserve(groups_.size());
  for (const Group& group : groups_) tiles.push_back({group.cells.data(), tile(group).data});
  return tiles;
}

}  // namespace gpublas::gam
