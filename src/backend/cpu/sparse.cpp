#include <algorithm>
#include <numeric>
#include <utility>

#include "backend/cpu/backend.h"
#include "backend/cpu/loops.h"
#include "core/sparse_library.h"
#include "kernels/sparse_product.h"

namespace gpublas::cpu {
namespace {

// Calls action(column, value).
template <typename Action>
void visit_row(CsrView<const double> a, Index row, Action action) {
  for (const Index k : a.row(row)) action(a.col_indices[k], a.values[k]);
}

// The place at which each key's items start, and then their number.
std::vector<int> starts_of(VectorView<const int> keys, Index extent) {
  std::vector<int> starts(extent + 1);
  for (Index k = 0; k < keys.size; ++k) ++starts[keys[k] + 1];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  return starts;
}

struct PlainReader {
  static constexpr int kBatch = 0;
  static constexpr int kStep = 0;

  template <typename T>
  T operator()(const T* entry) const {
    return *entry;
  }
};

// Scattered gathers between short pieces throw the processor's own prefetcher off the entries.
template <typename Kernel>
void prefetch_beyond(const Kernel& kernel, const kernels::Piece& piece) {
  constexpr int kPerLine = 8;
  for (int k = 0; k < std::min(piece.count, kPrefetchedEntries); k += kPerLine) {
    const Index place = piece.first + kPrefetchDistance + k;
    __builtin_prefetch(kernel.words + place);
    if (!Kernel::kCoded) __builtin_prefetch(kernel.values + place);
  }
}

struct Entries {
  std::vector<int> columns;
  std::vector<double> values;
};

// Each thread gets its own function from make_writer(), and writer(row, entries) appends a row.
template <typename MakeWriter>
Csr by_rows(Index rows, Index cols, Index work, MakeWriter make_writer) {
  const auto count = std::min<Index>({thread_count(), rows, ceil_div(work, kGrain)});
  std::vector<Entries> parts(count);
  std::vector<int> offsets(rows + 1);
  parallel_tasks(count, [&](Index part) {
    auto write = make_writer();
    for (Index row = rows * part / count; row < rows * (part + 1) / count; ++row) {
      const Index before = length(parts[part].columns);
      write(row, parts[part]);
      offsets[row + 1] = static_cast<int>(length(parts[part].columns) - before);
    }
  });
  std::partial_sum(offsets.begin(), offsets.end(), offsets.begin());
  Csr result = Csr::allocate(backend(), rows, cols, offsets.back());
  std::ranges::copy(offsets, result.offsets.data<int>());
  parallel_tasks(count, [&](Index part) {
    const Entries& own = parts[part];
    const int start = offsets[rows * part / count];
    std::ranges::copy(own.columns, result.columns.data<int>() + start);
    std::ranges::copy(own.values, result.values.data<double>() + start);
  });
  return result;
}

class HostSparse final : public SparseLibrary {
 public:
  void sort(Index major_extent, Index /*minor_extent*/, VectorView<int> major, int* minor,
            int* companions) override {
    const std::vector<int> starts = starts_of(major, major_extent);
    std::vector<int> next = starts;
    std::vector<std::pair<int, int>> items(major.size);
    for (Index k = 0; k < major.size; ++k) items[next[major[k]]++] = {minor[k], companions[k]};
    const Index grain = ceil_div(kGrain * major_extent, major.size);
    parallel_ranges(major_extent, grain, [&](Index first, Index end) {
      for (Index key = first; key < end; ++key) {
        std::sort(items.begin() + starts[key], items.begin() + starts[key + 1]);
        for (Index k = starts[key]; k < starts[key + 1]; ++k) {
          major[k] = static_cast<int>(key);
          std::tie(minor[k], companions[k]) = items[k];
        }
      }
    });
  }

  // Each thread reads all rows for its own range of columns.
  Csr transpose(const Csr& a) override {
    const auto from = a.view();
    Csr result = Csr::allocate(backend(), a.cols, a.rows, a.entries());
    std::vector<int> next = starts_of(a.columns.view<int>().col(0), a.cols);
    std::ranges::copy(next, result.offsets.data<int>());
    const Index count = std::clamp<Index>(a.entries() / (a.rows + kGrain), 1, thread_count());
    auto* columns = result.columns.data<int>();
    auto* values = result.values.data<double>();
    parallel_tasks(count, [&](Index part) {
      const auto low = static_cast<int>(a.cols * part / count);
      const Index high = a.cols * (part + 1) / count;
      for (Index row = 0; row < a.rows; ++row) {
        const Index end = from.offsets[row + 1];
        Index k = kernels::first_at_least(from.col_indices, from.offsets[row], end, low);
        for (; k < end && from.col_indices[k] < high; ++k) {
          const int place = next[from.col_indices[k]]++;
          columns[place] = static_cast<int>(row);
          values[place] = from.values[k];
        }
      }
    });
    return result;
  }

  Csr add(const Csr& a, const Csr& b) override {
    const auto merge = [left = a.view(), right = b.view()](Index row, Entries& out) {
      Index i = left.offsets[row];
      Index j = right.offsets[row];
      while (i < left.offsets[row + 1] || j < right.offsets[row + 1]) {
        const int one = i < left.offsets[row + 1] ? left.col_indices[i] : INT_MAX;
        const int other = j < right.offsets[row + 1] ? right.col_indices[j] : INT_MAX;
        out.columns.push_back(std::min(one, other));
        out.values.push_back((one <= other ? left.values[i++] : 0) +
                             (other <= one ? right.values[j++] : 0));
      }
    };
    return by_rows(a.rows, a.cols, a.entries() + b.entries(), [&] { return merge; });
  }

  // Gustavson's method: a row is summed in a dense vector, whose places in use are listed.
  Csr multiply(const Csr& a, const Csr& b) override {
    return by_rows(a.rows, b.cols, a.entries() * ceil_div(b.entries(), b.rows), [&] {
      return [left = a.view(), right = b.view(), sums = std::vector<double>(b.cols),
              used = std::vector<char>(b.cols)](Index row, Entries& out) mutable {
        const Index start = length(out.columns);
        visit_row(left, row, [&](int middle, double factor) {
          visit_row(right, middle, [&](int column, double value) {
            if (std::exchange(used[column], 1) == 0) out.columns.push_back(column);
            sums[column] += factor * value;
          });
        });
        std::sort(out.columns.begin() + start, out.columns.end());
        for (Index k = start; k < length(out.columns); ++k) {
          out.values.push_back(std::exchange(sums[out.columns[k]], 0));
          used[out.columns[k]] = 0;
        }
      };
    });
  }

  void solve_triangle(const Csr& a, Uplo uplo, MatrixView<const double> b,
                      MatrixView<double> x) override {
    const auto rows = a.view();
    parallel_ranges(b.cols, ceil_div(kGrain, a.entries()), [&](Index first, Index end) {
      for (Index j = first; j < end; ++j) {
        for (Index step = 0; step < a.rows; ++step) {
          const Index row = uplo == Uplo::lower ? step : a.rows - 1 - step;
          double rest = b(row, j);
          double pivot = 0;
          visit_row(rows, row, [&](int column, double value) {
            column == row ? pivot = value : rest -= value * x(column, j);
          });
          x(row, j) = rest / pivot;
        }
      }
    });
  }

  void run(Index groups, Index slots, Index work, const ProductKernel& kernel) override {
    const auto start = [&](const auto& body) {
      over_ranges(slots, (work + 1) * groups, [=](Index first, Index end) {
        // Each pass then follows as few streams through the operand as it can.
        const Index passes = body.kHeld == kernels::Operand::in_place ? groups : 1;
        for (Index pass = 0; pass < passes; ++pass) {
          for (Index slot = first; slot < end; ++slot) {
            const kernels::Piece piece = body.piece_at(slot, PlainReader());
            prefetch_beyond(body, piece);
            for (Index group = pass; group < groups; group += passes) {
              body(group, piece, body.x.data, PlainReader());
            }
          }
        }
      });
    };
    std::visit(start, kernel.any);
  }
};

}  // namespace

SparseLibrary& sparse_library() {
  static HostSparse instance;
  return instance;
}

}  // namespace gpublas::cpu
