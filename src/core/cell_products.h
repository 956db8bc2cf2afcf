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

// Made for a list of terms, of which only the first is dense (has one cell).
class CellProducts {
 public:
  virtual ~CellProducts() = default;

  // Adds X_s' W X_t, for all s >= t but the dense term with itself, to `gram`; the blocks below
  // the diagonal are its lower triangle. A `block` number always stands for the same rows, so a
  // back end may keep what it has learnt about their cells.
  virtual void add(Index block, const std::vector<TermTile>& tiles,
                   VectorView<const double> weights, MatrixView<double> gram) = 0;
};

}  // namespace gpublas
