// How a sparse matrix's entries are dealt to threads.
//
// A row is dealt in turn to one or more pieces, of which a thread sums one. Pieces are read from
// the CSR arrays, or from slices, which interleave as many pieces as a team has members. The order
// of every sum is the same either way.
#pragma once

#include <cstdint>

#include "kernels/sparse.h"
#include "kernels/team.h"

namespace gpublas::kernels {

struct Piece {
  Index first;
  int step;
  int count;
  int target;    // the row, if this is its only piece; otherwise ~(the piece's number)
  int base = 0;  // what narrowed columns count from
};

struct Pieces {
  const int* offsets;
  const int* first_pieces;  // of each row. Both are null where every row is one piece.
  const int* rows;          // of each piece

  GPUBLAS_HD Piece operator()(Index k) const {
    if (rows == nullptr) return {offsets[k], 1, offsets[k + 1] - offsets[k], static_cast<int>(k)};
    const int row = rows[k];
    const int step = first_pieces[row + 1] - first_pieces[row];
    const int first = offsets[row] + (static_cast<int>(k) - first_pieces[row]);
    const int left = offsets[row + 1] - first;
    return {first, step, left == 0 ? 0 : (left - 1) / step + 1,
            step == 1 ? row : ~static_cast<int>(k)};
  }
};

struct Slices {
  int shift = 0;                 // a slice has 2^shift slots
  const int* starts = nullptr;   // in lines of one entry for each slot
  const int* bases = nullptr;    // may be null
  const int* targets = nullptr;  // of each slot; null where slots are rows

  GPUBLAS_HD Piece operator()(Index slot) const {
    const Index slice = slot >> shift;
    const Index start = starts[slice];
    return {(start << shift) + slot - (slice << shift), 1 << shift,
            static_cast<int>(starts[slice + 1] - start),
            targets == nullptr ? static_cast<int>(slot) : targets[slot],
            bases == nullptr ? 0 : bases[slice]};
  }
};

// plain: a column and a value. near: 16 bits of column and a value. coded: one word with 24 bits of
// column and 8 that pick a value from a dictionary. A word of all ones is padding.
enum class Encoding { plain, near, coded };
constexpr int kCodeBits = 8;
constexpr Index kMostCodes = 1 << kCodeBits;
constexpr Index kCodedColumns = (1 << (32 - kCodeBits)) - 1;
constexpr Index kNearColumns = UINT16_MAX;

// counts[row + 1], after a first count of zero, so that their running totals are offsets.
struct CountPieces {
  const int* offsets;
  int longest;  // of a piece, unless the row would then have more than the most
  int most;
  int* counts;

  GPUBLAS_HD void operator()(Index i, Index /*unused*/) const {
    const int wanted = i == 0 ? 0 : (offsets[i] - offsets[i - 1] - 1) / longest + 1;
    counts[i] = wanted < most ? wanted : most;
  }
};

// Keys that sort the pieces of each window by length.
struct KeysOfPieces {
  Pieces pieces;
  int window;
  int longest;
  int* windows;
  int* lengths;
  int* order;

  GPUBLAS_HD void operator()(Index k, Index /*unused*/) const {
    const int count = pieces(k).count;
    windows[k] = static_cast<int>(k) / window;
    lengths[k] = count < longest ? count : longest;
    order[k] = static_cast<int>(k);
  }
};

// For a scattered sample of pieces: whether the next piece has nearly the same columns, as in a
// band or a lattice.
struct CompareColumns {
  static constexpr int kNear = 4;

  Pieces pieces;
  Index count;  // at least 2
  const int* columns;
  int* alike;

  GPUBLAS_HD void operator()(Index i, Index /*unused*/) const {
    const Index k = i * 2654435761 % (count - 1);
    const Piece one = pieces(k);
    const Piece next = pieces(k + 1);
    const auto near = [&](Index place) {
      const int gap =
          columns[next.first + place * next.step] - columns[one.first + place * one.step];
      return gap >= -kNear && gap <= kNear;
    };
    alike[i] = static_cast<int>(one.count > 0 && one.count == next.count && near(0) &&
                                near(one.count / 2) && near(one.count - 1));
  }
};

// The pieces in the order of their slots.
struct SlotContents {
  Pieces pieces;
  Index count;
  const int* order;  // may be null

  GPUBLAS_HD Piece operator()(Index slot) const {
    return slot < count ? pieces(order == nullptr ? slot : order[slot]) : Piece{0, 1, 0, 0};
  }
};

// A team for each slice. `widths` are shifted as CountPieces's counts are.
struct MeasureSlices {
  SlotContents slots;
  const int* columns;
  int* widths;
  int* bases;
  int* spans;

  template <typename Team>
  GPUBLAS_HD void operator()(const Team& team, Index first, Index end, Index /*unused*/) const {
    const auto larger = [](int a, int b) { return a > b ? a : b; };
    for (Index slice = first; slice < end; ++slice) {
      const Piece piece = slots(slice * team.size + team.rank);
      const bool empty = piece.count == 0;
      const Index last = piece.first + Index{piece.count - 1} * piece.step;
      const int width = team.total(piece.count, larger);
      const int low = -team.total(empty ? -INT_MAX : -columns[piece.first], larger);
      const int high = team.total(empty ? 0 : columns[last], larger);
      if (team.rank != 0) continue;
      if (slice == 0) widths[0] = 0;
      widths[slice + 1] = width;
      bases[slice] = width == 0 ? 0 : low;
      spans[slice] = width == 0 ? 0 : high - low;
    }
  }
};

// Copies each slot's entries into its slice. `missed` gets the position from 1 of a value that the
// dictionary lacks, or else 0.
struct PackSlices {
  SlotContents slots;
  Slices slices;
  Encoding encoding;
  const int* columns;
  Cells values;
  VectorView<const std::uint64_t> dictionary;  // the bits of doubles, in increasing order
  void* words;
  Cells packed_values;
  int* targets;
  int* missed;

  GPUBLAS_HD void operator()(Index slot, Index /*unused*/) const {
    const Piece from = slots(slot);
    if (targets != nullptr) targets[slot] = from.target;
    if (missed != nullptr) missed[slot] = 0;
    const Piece to = slices(slot);
    for (Index k = 0; k < to.count; ++k) {
      const bool present = k < from.count;
      const Index source = from.first + k * from.step;
      const Index place = to.first + k * to.step;
      const auto column = static_cast<std::uint32_t>(present ? columns[source] - to.base : -1);
      const double value = present ? values(source) : 0;
      if (encoding == Encoding::coded) {
        static_cast<std::uint32_t*>(words)[place] =
            present ? column << kCodeBits | code_of(value, source, slot) : column;
        continue;
      }
      packed_values.set(place, 0, value);
      if (encoding == Encoding::near) {
        static_cast<std::uint16_t*>(words)[place] = static_cast<std::uint16_t>(column);
      } else {
        static_cast<std::uint32_t*>(words)[place] = column;
      }
    }
  }

  GPUBLAS_HD std::uint32_t code_of(double value, Index source, Index slot) const {
    const auto bits = same_bits<std::uint64_t>(value);
    const Index code = first_at_least(dictionary.data, 0, dictionary.size - 1, bits);
    if (dictionary[code] != bits) missed[slot] = static_cast<int>(source + 1);
    return static_cast<std::uint32_t>(code);
  }
};

// Adjacent columns of the dense operand, which a thread loads together.
constexpr int kGroupWidth = 4;
constexpr std::size_t kWidestLoad = 16;  // in bytes

template <typename T, int kWidth, bool kAligned>
struct alignas(kAligned ? kWidestLoad : sizeof(T)) GroupOf {
  std::array<T, kWidth> values;
};

// Item (group, i) copies those columns of row i into a transpose with whole groups.
template <typename T>
struct TransposeGroups {
  using Group = GroupOf<T, kGroupWidth, true>;

  MatrixView<const T> x;
  MatrixView<T> transposed;

  GPUBLAS_HD void operator()(Index group, Index i) const {
    Group taken;
    for (Index c = 0, j = group * kGroupWidth; c < kGroupWidth; ++c, ++j) {
      taken.values[c] = j < x.cols ? x(i, j) : 0;
    }
    reinterpret_cast<Group*>(&transposed(0, i))[group] = taken;
  }
};

// y = alpha sum + beta y, where a beta of zero also clears NaN.
template <typename T>
struct ProductOutput {
  T alpha;
  T beta;
  MatrixView<T> y;
  MatrixView<T> partials;  // a row for each piece

  GPUBLAS_HD void finish(Index row, Index j, T sum) const {
    y(row, j) = alpha * sum + (beta == 0 ? 0 : beta * y(row, j));
  }
};

// Adds up the pieces of the rows that have several, with a team for each row and column.
template <typename T>
struct JoinPieces {
  const int* places;  // of those rows' counts among CountPieces's, from 1
  const int* first_pieces;
  ProductOutput<T> output;

  template <typename Team>
  GPUBLAS_HD void operator()(const Team& team, Index first, Index end, Index j) const {
    for (Index item = first; item < end; ++item) {
      const Index row = places[item] - 2;
      const T sum = team_sum(team, first_pieces[row], first_pieces[row + 1],
                             [&](Index k) { return output.partials(k, j); });
      if (team.rank == 0) output.finish(row, j, sum);
    }
  }
};

}  // namespace gpublas::kernels
