// Weighted cross-products of structured rows: the cooperative kernel of a GAM fit.
#pragma once

#include <vector>

#include "core/types.h"

namespace gpublas {

// The sparsity of one term of a model matrix. Each row lies in one cell and has width() values;
// value v of a row in cell c belongs to the term's column bases[c] + offsets[v].
struct TermLayout {
  Index first_column = 0;
  Index columns = 1;
  std::vector<int> bases{0};
  std::vector<int> offsets{0};

  Index cells() const { return length(bases); }
  Index width() const { return length(offsets); }
};

// One term for one block of rows, in back-end memory.
struct TermTile {
  const int* cells = nullptr;      // null where there is one cell
  const double* values = nullptr;  // each row's values are adjacent
};

// Terms s and t of a list in which only the first is dense (has one cell). Always s >= t and s > 0.
struct TermPair {
  Index s;
  Index t;
};

// Made for a list of terms and some of their pairs. With the terms of two matrices in the list, the
// pairs across them give X_1' W X_2.
class CellProducts {
 public:
  virtual ~CellProducts() = default;

  // Adds X_s' W X_t, for each pair, to the lower triangle of `gram`. A `block` number always stands
  // for the same rows, so a back end may keep what it has learnt about their cells.
  virtual void add(Index block, const std::vector<TermTile>& tiles,
                   VectorView<const double> weights, MatrixView<double> gram) = 0;
};

}  // namespace gpublas
