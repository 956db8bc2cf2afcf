// Reading and writing parts of an array.
#pragma once

#include "core/array.h"
#include "kernels/cells.h"

namespace gpublas::dense {

// Positions from 1, which lie inside or are NA.
struct Positions {
  Index count = 1;
  Index first = 1;  // of a run, unless they are listed
  Array listed;

  static Positions run(Index first, Index count) { return {count, first, {}}; }
  static Positions in(const Array& vector) { return {vector.rows, 0, vector}; }
  bool is_run() const { return listed.storage == nullptr; }
};

// NA at a missing position.
Array gather(const Array& x, const Positions& rows, const Positions& cols);
// The same for a vector.
Array at(const Array& x, const Array& positions);

// Recycles the values, and passes over missing positions. No position may come twice.
void scatter(const Array& x, const Positions& rows, const Positions& cols, const Array& values);
// The same for all of x.
void fill(const Array& x, const Array& values);

// R's ifelse(), in the shape of `test` and the given type.
Array choose(const Array& test, const Array& yes, const Array& no, bool missing_is_false,
             DataType type);

}  // namespace gpublas::dense
