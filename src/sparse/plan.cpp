#include "sparse/plan.h"

#include <utility>

#include "blas/products.h"
#include "dense/apply.h"
#include "dense/fold.h"
#include "kernels/catalogue.h"
#include "sparse/structure.h"

namespace gpublas::sparse {
namespace {

using kernels::Encoding;
using kernels::Operand;
using kernels::Total;

// One team adds up the pieces of a row.
constexpr int kMostPieces = 8192;

// Packing costs about as much as this many products lose without it.
constexpr Index kColumnsBeforePacking = 4;

// Wide panels read the matrix less often, and gather longer runs.
constexpr Index kPanelBlocks = 8;

// An operand is read in place if most of this many pieces are like their neighbours.
constexpr Index kComparedPieces = 1024;
constexpr double kLeastAlike = 0.75;

}  // namespace

Plan::Plan(Csr a) : a_(std::move(a)), piece_count_(a_.rows) {
  Backend& backend = a_.backend();
  const Array counts = Array::vector(backend, DataType::integer, a_.rows + 1);
  backend.for_each(counts.rows, 1,
                   kernels::CountPieces{a_.offsets.data<int>(), backend.tuning().longest_piece,
                                        kMostPieces, counts.data<int>()});
  const double total = dense::total_of(Total::sum, counts);
  check_size(total, "rows and pieces of rows");
  piece_count_ = static_cast<Index>(total);
  if (piece_count_ == a_.rows) return;
  first_pieces_ = dense::scan(Total::sum, counts, DataType::integer);
  piece_rows_ = rows_of_offsets(first_pieces_, piece_count_);
  long_rows_ = dense::positions_of(
      dense::applied(counts, kernels::Cheap::greater, dense::constant(1), DataType::logical),
      false);
}

kernels::Pieces Plan::pieces() const {
  return {a_.offsets.data<int>(), first_pieces_.data<int>(), piece_rows_.data<int>()};
}

bool Plan::has_similar_neighbours() {
  if (!has_similar_neighbours_ && piece_count_ > kComparedPieces) {
    const Array alike = Array::vector(a_.backend(), DataType::integer, kComparedPieces);
    a_.backend().for_each(
        alike.rows, 1,
        kernels::CompareColumns{pieces(), piece_count_, a_.columns.data<int>(), alike.data<int>()});
    has_similar_neighbours_ = dense::total_of(Total::sum, alike) >= kLeastAlike * kComparedPieces;
  }
  return has_similar_neighbours_.value_or(false);
}

void Plan::pack_if_repaid(Index columns) {
  const bool repeated = std::exchange(columns_served_, columns_served_ + columns) > 0;
  if (repeated && columns_served_ >= kColumnsBeforePacking &&
      !std::exchange(has_tried_packing_, true)) {
    packed_ = pack(a_, pieces(), piece_count_);
  }
}

void Plan::multiply(double alpha, const Array& x, double beta, const Array& y) {
  if (y.size() == 0) return;
  const Memory::Job job(a_.backend().memory());
  with_real(y.type,
            [&]<typename T>(T) { multiply_in(static_cast<T>(alpha), x, static_cast<T>(beta), y); });
}

// Unless neighbouring rows gather neighbouring values already, several columns are transposed a
// panel at a time, so that an entry gathers adjacent values.
template <typename T>
void Plan::multiply_in(T alpha, const Array& x, T beta, const Array& y) {
  constexpr Index kGroup = kernels::kGroupWidth;
  Backend& backend = a_.backend();
  const blas::Products<T> products{backend};
  if (alpha == 0 || a_.entries() == 0) return products.rescale(beta, y.view<T>());
  if (backend.sparse().multiply_staged(alpha, a_, x, beta, y)) return;
  pack_if_repaid(y.cols);
  const bool transposes = y.cols > 1 && !has_similar_neighbours();
  const Index partial_rows = long_rows_.rows > 0 ? piece_count_ : 0;
  const Index column_bytes = ((transposes ? a_.cols : 1) + partial_rows) * kBytes<T>;
  const Index panel = kGroup * ceil_div(backend.work_bytes(kPanelBlocks), kGroup * column_bytes);
  const Matrix<T> partials(backend, partial_rows, std::min(panel, y.cols));
  for (Index first = 0; first < y.cols; first += panel) {
    const Index width = std::min(panel, y.cols - first);
    const MatrixView<const T> columns = x.view<T>().col_range(first, width);
    const kernels::ProductOutput<T> output{alpha, beta, y.view<T>().col_range(first, width),
                                           partials.view()};
    if (width == 1) {
      sum_pieces<T, Operand::vector>(columns, output);
    } else if (!transposes) {
      sum_pieces<T, Operand::in_place>(columns, output);
    } else {
      const Matrix<T> transposed(backend, kGroup * ceil_div(width, kGroup), a_.cols);
      backend.for_each(transposed.rows() / kGroup, a_.cols,
                       kernels::TransposeGroups<T>{columns, transposed.view()});
      sum_pieces<T, Operand::transposed>(transposed.view(), output);
    }
  }
}

template <typename T, Operand kOperand>
void Plan::sum_pieces(MatrixView<const T> x, const kernels::ProductOutput<T>& output) const {
  Backend& backend = a_.backend();
  const auto run = [&](auto encoding) {
    using Kernel = kernels::SumPieces<T, decltype(encoding)::value, kOperand>;
    const void* words = packed_ ? packed_->words.data() : a_.columns.first_byte();
    const Kernel kernel{pieces(),
                        packed_ ? packed_->slices() : kernels::Slices(),
                        static_cast<const typename Kernel::Word*>(words),
                        (packed_ ? packed_->values : a_.values).template data<T>(),
                        x,
                        output};
    backend.sparse().run(ceil_div(output.y.cols, Kernel::kWidth), piece_count_,
                         ceil_div(a_.entries(), piece_count_),
                         {kernel, packed_ && packed_->codes_are_values});
  };
  const Encoding encoding = packed_ ? packed_->encoding : Encoding::plain;
  if (encoding == Encoding::plain) run(std::integral_constant<Encoding, Encoding::plain>());
  if (encoding == Encoding::near) run(std::integral_constant<Encoding, Encoding::near>());
  if (encoding == Encoding::coded) run(std::integral_constant<Encoding, Encoding::coded>());
  if (long_rows_.rows == 0) return;
  constexpr Index kSmallestTeam = 16;
  const Index mean = 1 + (piece_count_ - a_.rows) / long_rows_.rows;
  backend.for_teams(
      long_rows_.rows, output.y.cols,
      {backend.team_within(std::max(mean / 2, kSmallestTeam)), mean},
      kernels::JoinPieces<T>{long_rows_.data<int>(), first_pieces_.data<int>(), output});
}

const Csr& Operator::matrix(Trans trans) {
  if (trans == Trans::no) return a_;
  if (!transposed_) transposed_ = transposed(a_);
  return *transposed_;
}

Plan& Operator::plan(Trans trans, DataType type) {
  const auto found = plans_.find({trans, type});
  if (found != plans_.end()) return found->second;
  Csr a = matrix(trans);
  a.values = dense::with_type(a.values, type);
  return plans_.emplace(std::pair(trans, type), Plan(std::move(a))).first->second;
}

}  // namespace gpublas::sparse
