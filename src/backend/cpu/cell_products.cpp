// Cross-products of structured rows by scatter: each slice of rows adds into its own copy of a
// pair's block, and the copies are summed in order.
#include <algorithm>
#include <numeric>
#include <utility>

#include "backend/cpu/backend.h"
#include "backend/cpu/loops.h"
#include "backend/cpu/strips.h"
#include "core/buffer.h"
#include "core/threads.h"

namespace gpublas::cpu {
namespace {

// How many of a row's values, in every group, fall in adjacent columns.
Index run_length(const TermLayout& term) {
  Index run = 1;
  while (run < term.width() && term.offsets[run] == run) ++run;
  return run;
}

// Entry (o, i) of a pair's block is at o * ld + i. A term's block with itself is banded,
// and takes the band's ld where that is shorter.
struct Pair {
  Index outer;
  Index inner;
  Index reach;  // the largest |o - i| in use
  Index ld;
  Index size;
};

Pair make_pair(const std::vector<TermLayout>& terms, Index outer, Index inner) {
  if (run_length(terms[outer]) > run_length(terms[inner])) std::swap(outer, inner);
  const Index height = terms[outer].columns;
  const Index width = terms[inner].columns;
  const Index reach = outer == inner ? terms[inner].offsets.back() : std::max(height, width);
  const Index ld = std::min(width, 2 * reach);
  return {outer, inner, reach, ld, height * ld + width};
}

struct Operand {
  const TermLayout& layout;
  TermTile tile;
  const int* bases = layout.bases.data();

  Index cell(Index row) const { return tile.cells == nullptr ? 0 : tile.cells[row]; }
  Index base(Index row) const { return bases[cell(row)]; }
};

// kRun is the run length where that is known when compiling, and otherwise 0.
template <Index kRun>
void scatter(Operand outer, Operand inner, const double* weights, Index first, Index end, Index ld,
             double* block) {
  const Index run = kRun == 0 ? run_length(inner.layout) : kRun;
  const Index outer_width = outer.layout.width();
  const Index inner_width = inner.layout.width();
  const int* outer_offsets = outer.layout.offsets.data();
  const int* inner_offsets = inner.layout.offsets.data();
  for (Index row = first; row < end; ++row) {
    double* corner = block + outer.base(row) * ld + inner.base(row);
    for (Index start = 0; start < inner_width; start += run) {
      const double* __restrict values = inner.tile.values + row * inner_width + start;
      for (Index v = 0; v < outer_width; ++v) {
        const double factor = weights[row] * outer.tile.values[row * outer_width + v];
        double* __restrict sums = corner + outer_offsets[v] * ld + inner_offsets[start];
        for (Index k = 0; k < run; ++k) sums[k] += factor * values[k];
      }
    }
  }
}

template <Index kCount>
struct LineOf {
  using Type = double;
};
template <>
struct LineOf<kHalfStrip> {
  using Type = Half;
};

// Most terms have one value in a row, or four in adjacent columns.
template <Index kOuter, Index kInner>
void scatter_narrow(Operand outer, Operand inner, const double* weights, Index first, Index end,
                    Index ld, double* block) {
  using Line = typename LineOf<kInner>::Type;
  for (Index row = first; row < end; ++row) {
    double* corner = block + outer.base(row) * ld + inner.base(row);
    Line values;
    std::memcpy(&values, inner.tile.values + row * kInner, sizeof values);
    values *= weights[row];
    for (Index v = 0; v < kOuter; ++v) {
      Line sums;
      std::memcpy(&sums, corner + v * ld, sizeof sums);
      sums += outer.tile.values[row * kOuter + v] * values;
      std::memcpy(corner + v * ld, &sums, sizeof sums);
    }
  }
}

// Sorts the rows by joint cell, so that each cell's sums are made in registers and scattered once.
void scatter_sorted(Operand outer, Operand inner, const double* weights, Index first, Index end,
                    Index ld, double* block) {
  const bool same = outer.tile.values == inner.tile.values;
  const Index inner_cells = same ? 1 : inner.layout.cells();
  const auto key = [&](Index row) {
    return outer.cell(row) * inner_cells + (same ? 0 : inner.cell(row));
  };
  std::vector<Index> ends(outer.layout.cells() * inner_cells + 1);
  for (Index row = first; row < end; ++row) ++ends[key(row) + 1];
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  std::vector<int> order(end - first);
  for (Index row = first; row < end; ++row) order[ends[key(row)]++] = static_cast<int>(row);

  const Index height = inner.layout.width();
  const Index width = outer.layout.width();
  const Index rows = strips(height) * kGramStrip;
  const Index cols = strips(width) * kGramStrip;
  std::vector<double> space(rows * cols + (rows + cols) * kGramRows);
  const MatrixView<double> sums{space.data(), rows, cols, rows};
  double* left = space.data() + rows * cols;
  const Gram<double> job{Trans::no,
                         1,
                         {inner.tile.values, height, end, height},
                         {outer.tile.values, width, end, width},
                         {weights, end, 1},
                         0,
                         sums.block(0, 0, height, width),
                         Part::whole};
  for (Index cell = 0, start = 0; start < end - first; start = ends[cell++]) {
    if (ends[cell] == start) continue;
    std::fill_n(sums.data, rows * cols, 0.0);
    sum_slice(job, order.data(), start, ends[cell], left, left + rows * kGramRows, sums);
    double* corner = block + outer.base(order[start]) * ld + inner.base(order[start]);
    for (Index v = 0; v < width; ++v) {
      double* line = corner + outer.layout.offsets[v] * ld;
      for (Index u = same ? v : 0; u < height; ++u) line[inner.layout.offsets[u]] += sums(u, v);
    }
  }
}

class ScatterProducts final : public CellProducts {
 public:
  ScatterProducts(std::vector<TermLayout> terms, const std::vector<TermPair>& pairs)
      : terms_(std::move(terms)) {
    for (const auto& [s, t] : pairs) pairs_.push_back(make_pair(terms_, s, t));
  }

  void add(Index /*block*/, const std::vector<TermTile>& tiles, VectorView<const double> weights,
           MatrixView<double> gram) override {
    std::vector<Slice> slices;
    std::vector<Index> first_slice{0};
    Index space = 0;
    for (const Pair& pair : pairs_) {
      const Index updates = weights.size * terms_[pair.outer].width() * terms_[pair.inner].width();
      const Index count =
          std::clamp<Index>(updates / (kUpdatesPerEntry * (pair.size + kGrain)), 1, thread_count());
      for (Index k = 0; k < count; ++k, space += pair.size) {
        slices.push_back({&pair, weights.size * k / count, weights.size * (k + 1) / count, space});
      }
      first_slice.push_back(length(slices));
    }
    if (sums_.size() < space) sums_ = Buffer<double>(backend(), space);

    parallel_tasks(length(slices), [&](Index k) { accumulate(slices[k], tiles, weights.data); });
    parallel_tasks(length(pairs_), [&](Index p) {
      for (Index k = first_slice[p]; k < first_slice[p + 1]; ++k) fold(slices[k], gram);
    });
  }

 private:
  struct Slice {
    const Pair* pair;
    Index first;
    Index end;
    Index place;  // of its accumulator in sums_
  };

  void accumulate(const Slice& slice, const std::vector<TermTile>& tiles, const double* weights) {
    const Pair& pair = *slice.pair;
    double* block = sums_.data() + slice.place;
    std::fill_n(block, pair.size, 0.0);
    const Index run = run_length(terms_[pair.inner]);
    const Operand outer{terms_[pair.outer], tiles[pair.outer]};
    const Operand inner{terms_[pair.inner], tiles[pair.inner]};
    const Index cells =
        outer.layout.cells() * (pair.inner == pair.outer ? 1 : inner.layout.cells());
    const bool sorts = std::min(outer.layout.width(), inner.layout.width()) >= kNarrowestSorted &&
                       slice.end - slice.first >= kRowsPerSortedCell * cells;
    const auto is_run = [](const TermLayout& term, Index width) {
      return term.width() == width && run_length(term) == width;
    };
    const bool single = is_run(outer.layout, 1);
    const auto with = [&](auto method) {
      vectorised([=] { method(outer, inner, weights, slice.first, slice.end, pair.ld, block); });
    };
    if (sorts) return with([](auto... job) { scatter_sorted(job...); });
    if (single && is_run(inner.layout, 1))
      return with([](auto... job) { scatter_narrow<1, 1>(job...); });
    if (is_run(inner.layout, 4)) {
      if (single) return with([](auto... job) { scatter_narrow<1, 4>(job...); });
      if (is_run(outer.layout, 4)) return with([](auto... job) { scatter_narrow<4, 4>(job...); });
    }
    if (run == 1) return with([](auto... job) { scatter<1>(job...); });
    if (run == 4) return with([](auto... job) { scatter<4>(job...); });
    with([](auto... job) { scatter<0>(job...); });
  }

  void fold(const Slice& slice, MatrixView<double> gram) const {
    const Pair& pair = *slice.pair;
    const TermLayout& outer = terms_[pair.outer];
    const TermLayout& inner = terms_[pair.inner];
    for (Index o = 0; o < outer.columns; ++o) {
      const double* sums = sums_.data() + slice.place + o * pair.ld;
      const VectorView<double> line = pair.inner >= pair.outer ? gram.col(outer.first_column + o)
                                                               : gram.row(outer.first_column + o);
      const Index end = std::min(inner.columns, o + pair.reach + 1);
      for (Index i = pair.inner == pair.outer ? o : 0; i < end; ++i) {
        line[inner.first_column + i] += sums[i];
      }
    }
  }

  std::vector<TermLayout> terms_;
  std::vector<Pair> pairs_;
  Buffer<double> sums_;
};

}  // namespace

std::unique_ptr<CellProducts> cell_products(std::vector<TermLayout> terms,
                                            const std::vector<TermPair>& pairs) {
  return std::make_unique<ScatterProducts>(std::move(terms), pairs);
}

}  // namespace gpublas::cpu
