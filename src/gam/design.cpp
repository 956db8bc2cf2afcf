#include "gam/design.h"

#include <numeric>
#include <utility>

#include "blas/products.h"
#include "core/error.h"
#include "dense/copy.h"
#include "kernels/catalogue.h"

namespace gpublas::gam {

namespace {

// The vectors that a pass keeps for each row of a block, and the keys that sort it.
constexpr Index kWorkBytesOfRow = 64;
// A block's tiles take one part in this many of the memory. Its whitened copies, partial sums and
// the caches take others.
constexpr Index kParts = 8;
constexpr Index kFewestBlockRows = 32;

}  // namespace

Index room_beside(Backend& backend, const Demand& demand, Index coefficients, Index columns,
                  Index least, Index wanted) {
  const auto square = [](Index side) { return (side + 1) * (side + 1) * kBytes<double>; };
  const Index squares =
      demand.coefficient_squares * square(coefficients) + demand.column_squares * square(columns);
  Memory& memory = backend.memory();
  const Index room = memory.room(squares + std::max(least, wanted));
  if (room >= squares + least) return room - squares;
  fail(Fault::memory, "A model of ", coefficients, " coefficients needs about ",
       format_bytes(static_cast<double>(squares + least)), " however few its rows, and ",
       format_bytes(static_cast<double>(room)), " is free on ", backend.place(),
       memory.limit() == memory.ceiling() ? " under the memory limit." : ".");
}

Design::Design(Backend& backend, const DesignSpec& spec, const Demand& demand)
    : backend_(backend),
      map_(backend, 0, 0),
      orthogonaliser_(backend, spec.orthogonaliser),
      data_(backend, spec.rows, spec.rows) {
  arrange(spec);
  plan_blocks(spec, demand);
  for (Group& group : groups_) {
    group.bases = {backend_, group.layout.bases};
    group.offsets = {backend_, group.layout.offsets};
    group.values = {backend_, group.layout.width(), block_rows()};
    group.cells = {backend_, group.layout.cells() > 1 ? block_rows() : 0};
  }
}

std::vector<TermLayout> Design::layouts() const {
  std::vector<TermLayout> layouts;
  layouts.reserve(groups_.size());
  for (const Group& group : groups_) layouts.push_back(group.layout);
  return layouts;
}

void Design::arrange(const DesignSpec& spec) {
  std::vector<Term> terms;
  Index all_columns = 1;
  Index residual_column = 0;
  for (const TermSpec& term : spec.terms) {
    const TermLayout& layout = terms.emplace_back(backend_, term.margins).layout();
    all_columns += layout.columns;
    if (layout.cells() == 1) residual_column += layout.columns;
  }

  TermLayout& dense = groups_.emplace_back().layout;
  dense.columns = residual_column + 1;
  dense.offsets.resize(dense.columns);
  std::ranges::iota(dense.offsets, 0);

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

// The rows stay on the back end if they take no more than half of the room.
void Design::plan_blocks(const DesignSpec& spec, const Demand& demand) {
  const auto held_bytes = [&](Index rows) {
    Index bytes = rows * demand.row_bytes;
    for (const Group& group : groups_) {
      for (const Term& term : group.terms) bytes += term.bytes(rows);
    }
    return bytes;
  };
  Index row_bytes = kWorkBytesOfRow;
  for (const Group& group : groups_) row_bytes += (group.layout.width() + 1) * kBytes<double>;
  // Two buffers, and a third for the tables that each block makes anew.
  const Index streamed_bytes = row_bytes + 3 * held_bytes(1);
  const Index resident = held_bytes(spec.rows);
  const Index tile = std::min(backend_.tuning().tile_bytes, spec.rows * row_bytes);
  Index room =
      room_beside(backend_, demand, spec.coefficients, map_.rows(),
                  kParts * kFewestBlockRows * streamed_bytes, 2 * resident + kParts * tile);
  const bool streamed = resident > room / 2;
  if (!streamed) room -= resident;
  cache_bytes_ = room / 4;

  const Index rows = spec.rows - spec.lead;
  const Index fitting = room / kParts / (streamed ? streamed_bytes : row_bytes);
  const Index most = ceil_div(rows, ceil_div(rows, std::min(ceil_div(tile, row_bytes), fitting)));
  for (Index first = spec.lead; first < spec.rows; first += most) {
    blocks_.push_back({length(blocks_), first, std::min(most, spec.rows - first)});
  }
  if (streamed) data_ = {backend_, spec.rows, most};
}

MatrixView<double> Design::tile(const Group& group) const {
  return group.values.view().col_range(0, loaded_.count);
}

void Design::load(const Block& block) {
  if (block.first == loaded_.first) return;
  loaded_ = block;
  data_.hold(block);
  for (Group& group : groups_) {
    Index first_value = 0;
    for (Term& term : group.terms) {
      const Index width = term.layout().width();
      term.evaluate(data_, block.first, tile(group).row_range(first_value, width),
                    group.cells.data());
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
  dense::copy(backend_, covariance, padded.view());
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
  const MatrixView<const double> dense = dense_values();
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

MatrixView<double> Design::dense_values() const {
  const MatrixView<double> dense = tile(groups_.front());
  return dense.row_range(0, dense.rows - 1);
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
