#include "sparse/packing.h"

#include <algorithm>
#include <set>

#include "dense/apply.h"
#include "dense/fold.h"
#include "dense/select.h"
#include "kernels/catalogue.h"

namespace gpublas::sparse {
namespace {

using kernels::Encoding;
using kernels::Total;

// Beyond this ratio of places to entries, pieces are sorted by length. Windows of this many keep
// neighbouring rows near each other.
constexpr double kLargestPadding = 1.2;
constexpr int kWindow = 4096;

// A dictionary starts from this many values, and gets a few chances to add those that it missed.
constexpr Index kSample = 4096;
constexpr int kDictionaryRounds = 3;

Array integers(Backend& backend, Index count) {
  return Array::vector(backend, DataType::integer, count);
}

// The dictionary in which each code is its own value.
std::vector<std::uint64_t> bits_of_counts() {
  std::vector<std::uint64_t> bits(kernels::kMostCodes);
  for (Index k = 0; k < length(bits); ++k) {
    bits[k] = kernels::same_bits<std::uint64_t>(static_cast<double>(k));
  }
  return bits;
}

class Packer {
 public:
  Packer(const Csr& a, const kernels::Pieces& pieces, Index count)
      : a_(a),
        backend_(a.backend()),
        team_(backend_.tuning().team),
        slices_(ceil_div(count, team_)),
        slots_{pieces, count, nullptr} {
    while (1 << packed_.shift < team_) ++packed_.shift;
    measure();
    if (static_cast<double>(places_) > kLargestPadding * static_cast<double>(a.entries())) {
      sort_by_length();
      measure();
    }
  }

  std::optional<Packed> finish() {
    const Index room = backend_.memory().room(0);
    if (places_ > room / 2 / (kBytes<int> + kBytes<double>)) return {};
    if (slots_.pieces.rows != nullptr || slots_.order != nullptr) {
      packed_.targets = integers(backend_, slices_ * team_);
    }
    if (a_.cols < kernels::kCodedColumns && try_dictionary()) return std::move(packed_);
    const bool near = span_ < kernels::kNearColumns;
    if (!near && team_ == 1) return {};
    if (near) packed_.bases = bases_;
    packed_.values = Array::vector(backend_, a_.values.type, places_);
    fill(near ? Encoding::near : Encoding::plain, {}, nullptr);
    return std::move(packed_);
  }

 private:
  void measure() {
    const Array widths = integers(backend_, slices_ + 1);
    const Array spans = integers(backend_, slices_);
    bases_ = integers(backend_, slices_);
    backend_.for_teams(slices_, 1, {team_, team_},
                       kernels::MeasureSlices{slots_, a_.columns.data<int>(), widths.data<int>(),
                                              bases_.data<int>(), spans.data<int>()});
    packed_.starts = dense::scan(Total::sum, widths, DataType::integer);
    places_ = static_cast<Index>(dense::value_at(packed_.starts, slices_)) * team_;
    span_ = static_cast<Index>(dense::total_of(Total::greatest, spans));
  }

  void sort_by_length() {
    const Array windows = integers(backend_, slots_.count);
    const Array lengths = integers(backend_, slots_.count);
    order_ = integers(backend_, slots_.count);
    const int longest = 4 * backend_.tuning().longest_piece;
    backend_.for_each(slots_.count, 1,
                      kernels::KeysOfPieces{slots_.pieces, kWindow, longest, windows.data<int>(),
                                            lengths.data<int>(), order_.data<int>()});
    backend_.sparse().sort(ceil_div(slots_.count, kWindow), longest + 1, windows.view<int>().col(0),
                           lengths.data<int>(), order_.data<int>());
    slots_.order = order_.data<int>();
  }

  void fill(Encoding encoding, VectorView<const std::uint64_t> dictionary, int* missed) {
    packed_.encoding = encoding;
    packed_.words = {};
    packed_.words = {backend_, places_ * (encoding == Encoding::near ? 2 : 4)};
    const bool coded = encoding == Encoding::coded;
    backend_.for_each(
        slices_ * team_, 1,
        kernels::PackSlices{slots_, packed_.slices(), encoding, a_.columns.data<int>(),
                            dense::cells_of(a_.values), dictionary, packed_.words.data(),
                            coded ? kernels::Cells() : dense::cells_of(packed_.values),
                            packed_.targets.data<int>(), missed});
  }

  static Array sample_of(const Array& x) {
    const Index step = ceil_div(x.rows, kSample);
    return dense::flattened({x.storage, x.type, 2, 1, ceil_div(x.rows, step), x.offset, step});
  }

  bool try_dictionary() {
    std::set<std::uint64_t> known;
    Array found = sample_of(a_.values);
    for (int round = 0; round < kDictionaryRounds; ++round) {
      for (const double value : dense::values_of(found)) {
        known.insert(kernels::same_bits<std::uint64_t>(value));
      }
      if (length(known) > kernels::kMostCodes) return false;
      const std::vector<std::uint64_t> counts = bits_of_counts();
      const bool all_counts = std::ranges::includes(counts, known);
      const std::vector<std::uint64_t> bits =
          all_counts ? counts : std::vector(known.begin(), known.end());
      const Array missed = integers(backend_, slices_ * team_);
      fill(Encoding::coded, Buffer<std::uint64_t>(backend_, bits).view(), missed.data<int>());
      const Array slots = dense::positions_of(missed, false);
      if (slots.rows == 0) {
        packed_.codes_are_values = all_counts;
        packed_.values = Array::vector(backend_, a_.values.type, length(bits));
        dense::upload(bits.data(), DataType::float64, packed_.values);
        return true;
      }
      found = dense::at(a_.values, dense::at(missed, sample_of(slots)));
    }
    return false;
  }

  const Csr& a_;
  Backend& backend_;
  int team_;
  Index slices_;
  kernels::SlotContents slots_;
  Array order_;
  Array bases_;
  Index places_ = 0;
  Index span_ = 0;  // the greatest distance between two columns of a slice
  Packed packed_;
};

}  // namespace

kernels::Slices Packed::slices() const {
  return {shift, starts.data<int>(), bases.data<int>(), targets.data<int>()};
}

std::optional<Packed> pack(const Csr& a, const kernels::Pieces& pieces, Index count) {
  return Packer(a, pieces, count).finish();
}

}  // namespace gpublas::sparse
