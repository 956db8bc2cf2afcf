// The product of a sparse matrix and a vector, or a few columns at once.
#pragma once

#include <array>
#include <variant>

#include "kernels/sparse_layout.h"

namespace gpublas {
namespace kernels {

// How the dense operand is held: as one column; as its transpose, with whole groups; or as it is.
enum class Operand { vector, transposed, in_place };

template <typename T, Encoding kEncoding, Operand kOperand>
struct SumPieces {
  using Value = T;
  using Word = std::conditional_t<kEncoding == Encoding::near, std::uint16_t, std::uint32_t>;
  static constexpr Encoding kEncoded = kEncoding;
  static constexpr bool kCoded = kEncoding == Encoding::coded;
  static constexpr Operand kHeld = kOperand;
  static constexpr int kWidth = kOperand == Operand::vector ? 1 : kGroupWidth;
  static constexpr Word kPadding = static_cast<Word>(-1);
  // Sums that do not wait for each other.
  static constexpr int kChains = kWidth == 1 ? 4 : 1;

  using Group = GroupOf<T, kWidth, kOperand == Operand::transposed>;
  using Sums = std::array<Group, kChains>;

  Pieces pieces;
  Slices slices;  // in place of the pieces, if it has starts
  const Word* words;
  const T* values;  // or the dictionary
  MatrixView<const T> x;
  ProductOutput<T> output;

  // A reader with a kStep reads only slices of that size.
  template <typename Reader>
  GPUBLAS_HD Piece piece_at(Index slot, Reader /*unused*/) const {
    const bool sliced = Reader::kStep > 0 || (Reader::kBatch == 0 && slices.starts != nullptr);
    return sliced ? slices(slot) : pieces(slot);
  }

  // `operand` is x's data or a copy. read(pointer) is for what will not be read again. A reader
  // with a kBatch starts that many loads before it uses one, and only its slices have padding.
  template <typename Reader>
  GPUBLAS_HD void operator()(Index group, const Piece& piece, const T* operand, Reader read) const {
    const int step = Reader::kStep > 0 ? Reader::kStep : piece.step;
    const auto gather = gatherer(operand, group, kEncoding == Encoding::near ? piece.base : 0);
    Sums sums{};
    Index next = piece.first;
    int left = piece.count;
    constexpr int kTaken = Reader::kBatch > 0 ? Reader::kBatch : kChains;
    for (; left >= kTaken; left -= kTaken, next += Index{kTaken} * step) {
      add<kTaken>(next, step, kTaken, gather, read, sums);
    }
    if (left > 0) add<kTaken - 1>(next, step, left, gather, read, sums);
    for (int c = 0; c < kWidth; ++c) {
      const Index j = group * kWidth + c;
      T sum = sums[0].values[c];
      for (int chain = 1; chain < kChains; ++chain) sum += sums[chain].values[c];
      if (kWidth > 1 && j >= output.y.cols) return;
      if (piece.target >= 0) {
        output.finish(piece.target, j, sum);
      } else {
        output.partials(~piece.target, j) = sum;
      }
    }
  }

  // A function from a column of the sparse matrix, counted from `base`, to its group of values.
  GPUBLAS_HD auto gatherer(const T* operand, Index group, Index base) const {
    if constexpr (kOperand == Operand::in_place) {
      const T* first = operand + group * kWidth * x.ld + base;
      return [first, ld = x.ld, width = x.cols - group * kWidth](std::uint32_t column) {
        Group found{};
        for (int c = 0; c < kWidth; ++c) {
          if (c < width) found.values[c] = first[column + c * ld];
        }
        return found;
      };
    } else {
      const auto stride = static_cast<std::uint32_t>(kWidth == 1 ? 1 : x.ld / kWidth);
      const Group* groups = reinterpret_cast<const Group*>(operand) + base * stride + group;
      return [groups, stride](std::uint32_t column) {
        return groups[kWidth == 1 ? column : std::uint64_t{column} * stride];
      };
    }
  }

  // Padding reads nothing from x, which may hold NaN.
  template <int kTaken, typename Gather, typename Reader>
  GPUBLAS_HD void add(Index first, Index step, int count, Gather at_column, Reader read,
                      Sums& sums) const {
    const auto gather = [&](std::uint32_t word) {
      return at_column(kCoded ? word >> kCodeBits : word);
    };
    if constexpr (Reader::kBatch > 0) {
      std::array<std::uint32_t, kTaken> taken;
      std::array<T, kTaken> factors;
      for (int k = 0; k < kTaken; ++k) {
        taken[k] = k < count ? read(words + first + k * step) : kPadding;
        factors[k] = !kCoded && k < count ? read(values + first + k * step) : 0;
      }
      std::array<Group, kTaken> gathered;
      for (int k = 0; k < kTaken; ++k) {
        const bool present = taken[k] != kPadding;
        gathered[k] = present ? gather(taken[k]) : Group{};
        if (kCoded) factors[k] = present ? read.decoded(values, taken[k] % kMostCodes) : 0;
      }
      for (int k = 0; k < kTaken; ++k) accumulate(factors[k], gathered[k], sums[k % kChains]);
    } else {
      for (int k = 0; k < kTaken; ++k) {
        if (k == count) break;
        const Index place = first + k * step;
        const Word word = read(words + place);
        accumulate(values[kCoded ? word % kMostCodes : place], gather(word), sums[k]);
      }
    }
  }

  // Left to itself, a compiler would fuse these for some encodings only.
  GPUBLAS_HD static void accumulate(T factor, const Group& x, Group& sum) {
    for (int c = 0; c < kWidth; ++c) sum.values[c] = std::fma(factor, x.values[c], sum.values[c]);
  }
};

template <Encoding... kEncoding>
using AnyProductOf = std::variant<SumPieces<double, kEncoding, Operand::vector>...,
                                  SumPieces<double, kEncoding, Operand::transposed>...,
                                  SumPieces<double, kEncoding, Operand::in_place>...,
                                  SumPieces<float, kEncoding, Operand::vector>...,
                                  SumPieces<float, kEncoding, Operand::transposed>...,
                                  SumPieces<float, kEncoding, Operand::in_place>...>;

}  // namespace kernels

struct ProductKernel {
  kernels::AnyProductOf<kernels::Encoding::plain, kernels::Encoding::near, kernels::Encoding::coded>
      any;
  bool codes_are_values;
};

}  // namespace gpublas
