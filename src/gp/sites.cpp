#include "gp/sites.h"

#include "dense/cells.h"
#include "kernels/catalogue.h"

namespace gpublas::gp {

DistanceBlock::DistanceBlock(Array from, Array to, bool on_sphere, DataType type)
    : rows_(from.rows),
      cols_(to.rows),
      type_(type),
      on_sphere_(on_sphere),
      from_(std::move(from)),
      to_(std::move(to)) {}

DistanceBlock::DistanceBlock(Array stored)
    : rows_(stored.rows), cols_(stored.cols), type_(stored.type), stored_(std::move(stored)) {}

const Array& DistanceBlock::hold() {
  if (stored_.storage) return stored_;
  const Array block = Array::allocate(from_.backend(), type_, 2, rows_, cols_);
  block.backend().for_each(rows_, cols_,
                           kernels::StoreDistances{from_row(0), dense::cells_of(block)});
  return stored_ = block;
}

kernels::Distances DistanceBlock::from_row(Index first) const {
  const auto rest = [&](const Array& x) { return x.block(first, 0, rows_ - first, x.cols); };
  if (stored_.storage) return {dense::cells_of(rest(stored_)), {}, {}};
  return {{}, rest(from_).view<double>(), to_.view<double>(), on_sphere_};
}

Array DistanceBlock::coincident() {
  Array found = Array::vector(hold().backend(), DataType::integer, rows_);
  found.backend().for_each(
      rows_, 1, kernels::FindCoincident{dense::cells_of(stored_), cols_, found.data<int>()});
  return found;
}

}  // namespace gpublas::gp
