// A copy of a sparse matrix for repeated products: in slices, and in as few bytes as lose nothing.
#pragma once

#include <optional>

#include "core/sparse_library.h"
#include "kernels/sparse_layout.h"

namespace gpublas::sparse {

struct Packed {
  kernels::Encoding encoding = kernels::Encoding::plain;
  Buffer<std::byte> words;
  Array values;  // or the dictionary
  bool codes_are_values = false;
  Array starts;
  Array bases;
  Array targets;
  int shift = 0;

  kernels::Slices slices() const;
};

// Nothing where the copy would be no quicker, or memory is short.
std::optional<Packed> pack(const Csr& a, const kernels::Pieces& pieces, Index count);

}  // namespace gpublas::sparse
