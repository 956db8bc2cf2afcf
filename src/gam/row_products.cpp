#include "gam/row_products.h"

#include <numeric>
#include <utility>

#include "blas/products.h"
#include "dense/copy.h"
#include "kernels/catalogue.h"

namespace gpublas::gam {
namespace {

Index end_column(const std::vector<TermLayout>& terms) {
  return terms.back().first_column + terms.back().columns;
}

std::vector<TermPair> all_pairs(Index terms) {
  std::vector<TermPair> pairs;
  for (Index s = 1; s < terms; ++s) {
    for (Index t = 0; t <= s; ++t) pairs.push_back({s, t});
  }
  return pairs;
}

class IndependentRows final : public RowProducts {
 public:
  IndependentRows(Backend& backend, const std::vector<TermLayout>& terms, Index cache_bytes)
      : backend_(backend),
        dense_(terms.front().columns),
        columns_(end_column(terms)),
        cells_(backend.cell_products(terms, all_pairs(length(terms)), cache_bytes)) {}

  void add(const Block& block, const std::vector<TermTile>& tiles, const double* weights) override {
    if (block.number == 0) gram_ = dense::zeros(backend_, columns_, columns_);
    const VectorView<const double> w{weights, block.count, 1};
    const MatrixView<const double> values{tiles.front().values, dense_, block.count, dense_};
    blas::Products<double>{backend_}.gram({Trans::no, 1, values, values, w, 1,
                                           gram_.view().block(0, 0, dense_, dense_), Part::lower});
    cells_->add(block.number, tiles, w, gram_.view());
  }

  Matrix<double> finish() override {
    blas::Products<double>{backend_}.mirror(gram_.view(), Uplo::lower);
    return std::move(gram_);
  }

 private:
  Backend& backend_;
  Index dense_;
  Index columns_;
  std::unique_ptr<CellProducts> cells_;
  Matrix<double> gram_;
};

// Every term but the dense one again, in columns of its own.
std::vector<TermLayout> with_lagged(std::vector<TermLayout> terms) {
  const Index shift = end_column(terms) - terms.front().columns;
  for (Index t = 1, count = length(terms); t < count; ++t) {
    terms.push_back(terms[t]);
    terms.back().first_column += shift;
  }
  return terms;
}

// A whitened row of a sparse term lies in two cells. Each part is summed as a term of its own, and
// their columns are added up at the end.
class SerialRows final : public RowProducts {
 public:
  SerialRows(Backend& backend, Design& design, const std::vector<TermLayout>& terms,
             const SerialCorrelation& correlation)
      : backend_(backend),
        data_(design.data()),
        correlation_(correlation),
        dense_(terms.front().columns),
        columns_(end_column(terms)),
        whitened_(backend, with_lagged(terms), design.cache_bytes()),
        ones_(backend, std::vector<double>(design.block_rows(), 1)),
        own_(backend, ones_.size()),
        lagged_(backend, ones_.size()),
        carried_weight_(backend, std::vector<double>{0}) {
    const Index rows = ones_.size();
    for (const TermLayout& term : terms) {
      const bool sparse = !parts_.empty();
      parts_.push_back({dense::zeros(backend, term.width(), 1),
                        {backend, term.width(), rows},
                        sparse ? Matrix<double>(backend, term.width(), rows) : Matrix<double>(),
                        {backend, sparse ? rows + 1 : 0}});
    }
  }

  void add(const Block& block, const std::vector<TermTile>& tiles, const double* weights) override {
    backend_.for_each(
        block.count, 1,
        kernels::SerialFactors{correlation_.rho, data_.share(correlation_.starts, block), weights,
                               carried_weight_.data(), own_.data(), lagged_.data()});
    copy(weights + block.count - 1, carried_weight_.data(), 1);
    std::vector<TermTile> whitened;
    for (Index t = 0; t < length(tiles); ++t) {
      whiten(block, tiles[t], parts_[t]);
      whitened.push_back({tiles[t].cells, parts_[t].own.view().data});
    }
    for (Index t = 1; t < length(tiles); ++t) {
      whitened.push_back({parts_[t].lagged_cells.data(), parts_[t].lagged.view().data});
    }
    if (block.number >= 0) whitened_.add(block, whitened, ones_.data());
    last_count_ = block.count;
  }

  Matrix<double> finish() override {
    Matrix<double> folded(backend_, columns_, columns_);
    backend_.for_each(
        columns_, columns_,
        kernels::FoldLagged{whitened_.finish().view(), dense_, columns_ - dense_, folded.view()});
    return folded;
  }

 private:
  struct Parts {
    Matrix<double> carried;
    Matrix<double> own;
    Matrix<double> lagged;
    Buffer<int> lagged_cells;  // one more than there are rows: the last is carried
  };

  template <typename T>
  void copy(const T* from, T* to, Index count) {
    backend_.for_each(count, 1,
                      kernels::Copy<T, T>{{from, count, 1, count}, {to, count, 1, count}});
  }

  void whiten(const Block& block, const TermTile& tile, const Parts& parts) {
    const Index width = parts.own.rows();
    const MatrixView<const double> values{tile.values, width, block.count, width};
    // What an earlier pass left may not be finite.
    if (block.first == 0) copy(tile.values, parts.carried.view().data, width);
    backend_.for_each(
        width, block.count,
        kernels::Whiten{own_.data(), lagged_.data(), values, parts.carried.view().data,
                        parts.own.view(), parts.lagged.view()});
    copy(&values(0, block.count - 1), parts.carried.view().data, width);
    if (parts.lagged_cells.size() == 0) return;
    int* cells = parts.lagged_cells.data();
    copy<int>(block.first == 0 ? tile.cells : cells + last_count_, cells, 1);
    copy(tile.cells, cells + 1, block.count);
  }

  Backend& backend_;
  RowData& data_;
  SerialCorrelation correlation_;
  Index dense_;
  Index columns_;
  IndependentRows whitened_;
  Buffer<double> ones_;
  Buffer<double> own_;
  Buffer<double> lagged_;
  Buffer<double> carried_weight_;
  std::vector<Parts> parts_;
  Index last_count_ = 0;
};

}  // namespace

// The vectors stand in for the dense term.
VectorProducts::VectorProducts(Backend& backend, const Design& design, Index count)
    : backend_(backend), design_(design), count_(count) {
  std::vector<TermLayout> terms = design.layouts();
  dense_ = terms.front().columns;
  // The sparse terms move down if that is what keeps their sums below the diagonal.
  shift_ = std::max<Index>(count - dense_, 0);
  std::vector<TermPair> pairs;
  for (Index s = 1; s < length(terms); ++s) {
    terms[s].first_column += shift_;
    pairs.push_back({s, 0});
  }
  terms.front().columns = count;
  terms.front().offsets.resize(count);
  std::iota(terms.front().offsets.begin(), terms.front().offsets.end(), 0);
  cells_ = backend.cell_products(std::move(terms), pairs, design.cache_bytes() / 2);
}

void VectorProducts::add(const Block& block, MatrixView<const double> vectors,
                         const double* weights) {
  if (block.number == 0) sums_ = dense::zeros(backend_, design_.map().rows() + shift_, count_);
  const VectorView<const double> w{weights, block.count, 1};
  std::vector<TermTile> tiles = design_.tiles();
  // Without the residual, which may not have been written.
  const MatrixView<const double> values{tiles.front().values, dense_ - 1, block.count, dense_};
  blas::Products<double>{backend_}.gram({Trans::no, 1, values, vectors, w, 1,
                                         sums_.view().row_range(shift_, dense_ - 1), Part::whole});
  tiles.front().values = vectors.data;
  cells_->add(block.number, tiles, w, sums_.view());
}

Matrix<double> VectorProducts::finish() const {
  return design_.map().multiply(Side::left, Trans::yes,
                                sums_.view().row_range(shift_, design_.map().rows()));
}

std::unique_ptr<RowProducts> row_products(Backend& backend, Design& design,
                                          const SerialCorrelation& correlation) {
  const std::vector<TermLayout> terms = design.layouts();
  if (correlation.rho != 0)
    return std::make_unique<SerialRows>(backend, design, terms, correlation);
  return std::make_unique<IndependentRows>(backend, terms, design.cache_bytes());
}

}  // namespace gpublas::gam
