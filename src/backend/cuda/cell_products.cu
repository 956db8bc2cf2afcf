// Cross-products of structured rows without atomics. For each pair of terms: sort the rows by
// joint cell, sum each slot, then let every entry of the pair's block gather its slots.
#include <map>
#include <tuple>
#include <utility>

#include "backend/cuda/launch.cuh"
#include "backend/cuda/ordering.h"
#include "backend/cuda/segment_products.cuh"

namespace gpublas::cuda {
namespace {

// A value of a cell that falls in a given column.
struct Source {
  int cell;
  int value;
};

// The sources of column c run from first[c] to first[c + 1].
struct ColumnSources {
  Buffer<int> first;
  Buffer<Source> sources;
};

ColumnSources invert_layout(Backend& backend, const TermLayout& term) {
  std::vector<std::vector<Source>> by_column(term.columns);
  for (int cell = 0; cell < term.cells(); ++cell) {
    for (int v = 0; v < term.width(); ++v) {
      by_column[term.bases[cell] + term.offsets[v]].push_back({cell, v});
    }
  }
  std::vector<int> first{0};
  std::vector<Source> sources;
  for (const auto& column : by_column) {
    sources.insert(sources.end(), column.begin(), column.end());
    first.push_back(static_cast<int>(sources.size()));
  }
  return {Buffer<int>(backend, first), Buffer<Source>(backend, sources)};
}

// `team` adjacent threads, one or a warp, add up entry (r, c) of the block.
struct Gather {
  const int* left_first;
  const Source* left_sources;
  const int* right_first;
  const Source* right_sources;
  int slab;
  int slab_width;
  int right_width;
  int right_cells;  // zero for a term with itself, whose joint cell is its own
  int team;
  const int* first_slots;
  const double* partials;
  MatrixView<double> block;

  __device__ void operator()(Index thread, Index c) const {
    const int r = static_cast<int>(thread) / team;
    const int member = static_cast<int>(thread) % team;
    if (right_cells == 0 && r < c) return;
    double sum = 0;
    for (int i = left_first[r]; i < left_first[r + 1]; ++i) {
      const Source left = left_sources[i];
      if (left.value < slab || left.value >= slab + slab_width) continue;
      for (int j = right_first[c]; j < right_first[c + 1]; ++j) {
        const Source right = right_sources[j];
        if (right_cells == 0 && left.cell != right.cell) continue;
        const int key = right_cells == 0 ? left.cell : left.cell * right_cells + right.cell;
        const double* entry = partials + (left.value - slab) * right_width + right.value;
        const int end = first_slots[key + 1];
        for (Index slot = first_slots[key] + member; slot < end; slot += team) {
          sum += entry[slot * slab_width * right_width];
        }
      }
    }
    sum = sum_down(sum, team);
    if (member == 0) block(r, c) += sum;
  }
};

// Calls action(width) with the narrowest compiled width that holds `values`, or a whole slab.
template <typename Action>
void with_width(Index values, Action action) {
  if (values == 1) return action(std::integral_constant<int, 1>());
  if (values <= 4) return action(std::integral_constant<int, 4>());
  action(std::integral_constant<int, kSlabWidth>());
}

template <int kLeft, int kRight>
void launch_segments(const Context& context, const SegmentJob& job) {
  const dim3 grid(ceil_div(job.left.cols, job.span * kSegmentWarps),
                  ceil_div(job.right_needed, kRight));
  segment_kernel<kLeft, kRight><<<grid, kSegmentWarps * kWarp, 0, context.stream()>>>(job);
  check(cudaGetLastError());
}

void sum_segments(const Context& context, const SegmentJob& job) {
  with_width(job.left.rows, [&](auto left) {
    with_width(job.right.rows, [&](auto right) {
      launch_segments<decltype(left)::value, decltype(right)::value>(context, job);
    });
  });
}

class SortedProducts final : public CellProducts {
 public:
  SortedProducts(CudaBackend& backend, std::vector<TermLayout> terms, std::vector<TermPair> pairs,
                 Index cache_bytes)
      : backend_(backend),
        terms_(std::move(terms)),
        pairs_(std::move(pairs)),
        cache_left_(cache_bytes) {
    for (const TermLayout& term : terms_) columns_.push_back(invert_layout(backend, term));
  }

  void add(Index block, const std::vector<TermTile>& tiles, VectorView<const double> weights,
           MatrixView<double> gram) override {
    for (const auto& [s, t] : pairs_) {
      // The dense term has one cell, so its ordering is by the cells of s alone.
      const Index other = s == t ? 0 : t;
      const auto key = std::make_tuple(block, s, other);
      if (const auto kept = orderings_.find(key); kept != orderings_.end()) {
        add_pair(s, t, kept->second, tiles, weights, gram);
        continue;
      }
      Ordering ordering = order_rows(backend_, weights.size, tiles[s].cells, terms_[s].cells(),
                                     tiles[other].cells, terms_[other].cells());
      add_pair(s, t, ordering, tiles, weights, gram);
      // Orderings grow with the square of the number of terms. The rest are sorted again.
      const Index bytes = (2 * weights.size + ordering.first_slots.size()) * kBytes<int>;
      if (bytes > cache_left_) continue;
      cache_left_ -= bytes;
      orderings_[key] = std::move(ordering);
    }
  }

 private:
  void add_pair(Index s, Index t, const Ordering& ordering, const std::vector<TermTile>& tiles,
                VectorView<const double> weights, MatrixView<double> gram) {
    const TermLayout& left = terms_[s];
    const TermLayout& right = terms_[t];
    const MatrixView<const double> left_values{tiles[s].values, left.width(), weights.size,
                                               left.width()};
    const MatrixView<const double> right_values{tiles[t].values, right.width(), weights.size,
                                                right.width()};
    // Slabs are narrower where memory is too short for their partial sums.
    const Index fitting =
        backend_.work_bytes() / (ordering.slot_bound * right.width() * kBytes<double>);
    const Index widest = std::clamp<Index>(fitting, 1, std::min<Index>(left.width(), kSlabWidth));
    const Buffer<double> partials(backend_, ordering.slot_bound * widest * right.width());
    const int team =
        ordering.slot_bound > kSlotsForOneThread * ordering.first_slots.size() ? kWarp : 1;

    for (Index slab = 0; slab < left.width(); slab += widest) {
      const Index width = std::min(widest, left.width() - slab);
      sum_segments(backend_.context(),
                   {left_values.row_range(slab, width), right_values, weights.data,
                    ordering.rows.data(), ordering.slots.data(), static_cast<int>(ordering.span),
                    static_cast<int>(s == t ? slab + width : right.width()), partials.data()});
      launch(
          backend_.context(), left.columns * team, right.columns,
          Gather{columns_[s].first.data(), columns_[s].sources.data(), columns_[t].first.data(),
                 columns_[t].sources.data(), static_cast<int>(slab), static_cast<int>(width),
                 static_cast<int>(right.width()), s == t ? 0 : static_cast<int>(right.cells()),
                 team, ordering.first_slots.data(), partials.data(),
                 gram.block(left.first_column, right.first_column, left.columns, right.columns)});
    }
  }

  CudaBackend& backend_;
  std::vector<TermLayout> terms_;
  std::vector<TermPair> pairs_;
  Index cache_left_;
  std::vector<ColumnSources> columns_;
  std::map<std::tuple<Index, Index, Index>, Ordering> orderings_;
};

}  // namespace

std::unique_ptr<CellProducts> CudaBackend::cell_products(std::vector<TermLayout> terms,
                                                         const std::vector<TermPair>& pairs,
                                                         Index cache_bytes) {
  return std::make_unique<SortedProducts>(*this, std::move(terms), pairs, cache_bytes);
}

}  // namespace gpublas::cuda
