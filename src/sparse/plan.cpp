#include "sparse/plan.h"

#include <utility>

#include "blas/products.h"
#include "dense/apply.h"
#include "dense/fold.h"
#include "kernels/catalogue.h"
#include "kernels/sparse_product.h"
#include "sparse/structure.h"

namespace gpublas::sparse {
namespace {

using kernels::Encoding;
using kernels::Total;

// One team adds up the pieces of a row.
constexpr int kMostPieces = 8192;

// Packing costs about as much as this many products lose without it.
constexpr Index kColumnsBeforePacking = 4;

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

void Plan::multiply(double alpha, const Array& x, double beta, const Array& y) {
  if (y.size() == 0) return;
  const Memory::Job job(a_.backend().memory());
  const bool repeated = std::exchange(columns_served_, columns_served_ + y.cols) > 0;
  if (repeated && columns_served_ >= kColumnsBeforePacking && a_.entries() > 0 &&
      !std::exchange(has_tried_packing_, true)) {
    packed_ = pack(a_, pieces(), piece_count_);
  }
  if (y.type == DataType::float64) {
    multiply_in<double>(alpha, x.view<double>(), beta, y.view<double>());
  } else {
    multiply_in<float>(static_cast<float>(alpha), x.view<float>(), static_cast<float>(beta),
                       y.view<float>());
  }
}

// Several columns are transposed a panel at a time, so that an entry gathers adjacent values.
template <typename T>
void Plan::multiply_in(T alpha, MatrixView<const T> x, T beta, MatrixView<T> y) const {
  constexpr Index kGroup = kernels::kGroupWidth;
  Backend& backend = a_.backend();
  const blas::Products<T> products{backend};
  if (alpha == 0 || a_.entries() == 0) return products.rescale(beta, y);
  const Index partial_rows = long_rows_.rows > 0 ? piece_count_ : 0;
  const Index column_bytes = (a_.cols + partial_rows) * kBytes<T>;
  const Index panel = kGroup * ceil_div(2 * backend.work_bytes(), kGroup * column_bytes);
  const Matrix<T> partials(backend, partial_rows, std::min(panel, y.cols));
  if (y.cols == 1) {
    return sum_pieces<T, 1>(as_row(x.col(0)), {alpha, beta, y, partials.view()});
  }
  for (Index first = 0; first < y.cols; first += panel) {
    const Index width = std::min(panel, y.cols - first);
    const Matrix<T> transposed(backend, kGroup * ceil_div(width, kGroup), a_.cols);
    const MatrixView<const T> columns = x.col_range(first, width);
    products->geam(Trans::yes, Trans::yes, 1, columns, 0, columns,
                   transposed.view().row_range(0, width));
    products.rescale(0, transposed.view().row_range(width, transposed.rows() - width));
    sum_pieces<T, kGroup>(transposed.view(),
                          {alpha, beta, y.col_range(first, width), partials.view()});
  }
}

template <typename T, int kWidth>
void Plan::sum_pieces(MatrixView<const T> transposed,
                      const kernels::ProductOutput<T>& output) const {
  Backend& backend = a_.backend();
  const auto run = [&](auto encoding) {
    using Kernel = kernels::SumPieces<T, decltype(encoding)::value, kWidth>;
    const void* words = packed_ ? packed_->words.data() : a_.columns.first_byte();
    const Kernel kernel{pieces(),
                        packed_ ? packed_->slices() : kernels::Slices(),
                        static_cast<const typename Kernel::Word*>(words),
                        (packed_ ? packed_->values : a_.values).template data<T>(),
                        transposed,
                        output};
    backend.sparse().run(transposed.rows / kWidth, piece_count_,
                         ceil_div(a_.entries(), piece_count_), {kernel});
  };
  const Encoding encoding = packed_ ? packed_->encoding : Encoding::plain;
  if (encoding == Encoding::plain) run(std::integral_constant<Encoding, Encoding::plain>());
  if (encoding == Encoding::near) run(std::integral_constant<Encoding, Encoding::near>());
  if (encoding == Encoding::coded) run(std::integral_constant<Encoding, Encoding::coded>());
  if (long_rows_.rows == 0) return;
  const Index mean = 1 + (piece_count_ - a_.rows) / long_rows_.rows;
  backend.for_teams(
      long_rows_.rows, output.y.cols, {backend.team_within(std::max<Index>(mean / 2, 16)), mean},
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
