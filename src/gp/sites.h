// The distances between two sets of sites.
#pragma once

#include "core/array.h"
#include "kernels/distance.h"

namespace gpublas::gp {

class DistanceBlock {
 public:
  // From coordinates in doubles, with a row for each site.
  DistanceBlock(Array from, Array to, bool on_sphere, DataType type);
  // From a real matrix that nothing will change.
  explicit DistanceBlock(Array stored);

  Index rows() const { return rows_; }
  Index cols() const { return cols_; }

  // The whole block, which is kept from now on.
  const Array& hold();
  // From this row on. They are computed where they are needed, unless the block is held.
  kernels::Distances from_row(Index first) const;
  // As kernels::FindCoincident.
  Array coincident();

 private:
  Index rows_;
  Index cols_;
  DataType type_;
  bool on_sphere_ = false;
  Array from_;
  Array to_;
  Array stored_;
};

}  // namespace gpublas::gp
