// The product of a sparse matrix and a vector, or a few columns at once.
#pragma once

#include <array>
#include <variant>

#include "kernels/sparse_layout.h"

namespace gpublas {
namespace kernels {

// Adjacent columns of the dense operand, which a thread loads together.
constexpr int kGroupWidth = 4;

template <typename T, Encoding kEncoding, int kWidth>
struct SumPieces {
  using Value = T;
  using Word = std::conditional_t<kEncoding == Encoding::near, std::uint16_t, std::uint32_t>;
  static constexpr Encoding kEncoded = kEncoding;
  static constexpr bool kCoded = kEncoding == Encoding::coded;
  static constexpr int kColumns = kWidth;
  static constexpr Word kPadding = static_cast<Word>(-1);
  // Entries in flight, and sums that do not wait for each other.
  static constexpr int kBatch = kWidth == 1 ? 8 : 4;
  static constexpr int kChains = kWidth == 1 ? 4 : 1;

  struct alignas(kWidth == 1 ? sizeof(T) : 16) Group {
    std::array<T, kWidth> values;
  };
  using Sums = std::array<Group, kChains>;

  Pieces pieces;
  Slices slices;  // in place of the pieces, if it has starts
  const Word* words;
  const T* values;        // or the dictionary
  MatrixView<const T> x;  // transposed, with whole groups
  ProductOutput<T> output;

  // `operand` is x's data or a copy. read(pointer) is for what will not be read again. Threads
  // in lockstep start a batch of loads before they use one, and only their slices have padding.
  template <typename Reader>
  GPUBLAS_HD void operator()(Index group, Index slot, const T* operand, Reader read) const {
    const Piece piece = slices.starts == nullptr ? pieces(slot) : slices(slot);
    const Index stride = kWidth == 1 ? 1 : x.ld / kWidth;
    const Group* groups = reinterpret_cast<const Group*>(operand) + piece.base * stride + group;
    Sums sums{};
    Index next = piece.first;
    int left = piece.count;
    constexpr int kTaken = Reader::kInLockstep ? kBatch : kChains;
    for (; left >= kTaken; left -= kTaken, next += Index{kTaken} * piece.step) {
      add<kTaken>(next, piece.step, kTaken, groups, stride, read, sums);
    }
    if (left > 0) add<kTaken>(next, piece.step, left, groups, stride, read, sums);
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

  // Padding reads nothing from x, which may hold NaN.
  template <int kTaken, typename Reader>
  GPUBLAS_HD void add(Index first, Index step, int count, const Group* groups, Index stride,
                      Reader read, Sums& sums) const {
    const auto gather = [&](Word word) {
      return groups[(kCoded ? word >> kCodeBits : word) * stride];
    };
    if constexpr (Reader::kInLockstep) {
      std::array<Word, kTaken> taken{};
      std::array<T, kTaken> factors{};
      for (int k = 0; k < kTaken; ++k) {
        taken[k] = k < count ? read(words + first + k * step) : kPadding;
        if (!kCoded && k < count) factors[k] = read(values + first + k * step);
      }
      std::array<Group, kTaken> gathered{};
      for (int k = 0; k < kTaken; ++k) {
        if (taken[k] == kPadding) continue;
        gathered[k] = gather(taken[k]);
        if (kCoded) factors[k] = values[taken[k] % kMostCodes];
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
using AnyProductOf =
    std::variant<SumPieces<double, kEncoding, 1>..., SumPieces<double, kEncoding, kGroupWidth>...,
                 SumPieces<float, kEncoding, 1>..., SumPieces<float, kEncoding, kGroupWidth>...>;

}  // namespace kernels

struct ProductKernel {
  kernels::AnyProductOf<kernels::Encoding::plain, kernels::Encoding::near, kernels::Encoding::coded>
      any;
};

}  // namespace gpublas
