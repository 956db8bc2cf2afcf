// Compressed sparse rows, and what a back end supplies for them.
#pragma once

#include <gpublas/sparse.h>

#include "core/array.h"

namespace gpublas {

// Indices count from 0, and the columns of each row increase. The three vectors have no gaps and
// are never changed, so matrices may share them.
struct Csr {
  Index rows = 0;
  Index cols = 0;
  Array offsets;
  Array columns;
  Array values;

  // Its contents are undefined.
  static Csr allocate(Backend& backend, Index rows, Index cols, Index entries,
                      DataType type = DataType::float64) {
    return {rows, cols, Array::vector(backend, DataType::integer, rows + 1),
            Array::vector(backend, DataType::integer, entries),
            Array::vector(backend, type, entries)};
  }

  Backend& backend() const { return offsets.backend(); }
  Index entries() const { return columns.rows; }

  template <typename T = double>
  CsrView<const T> view() const {
    return {offsets.data<int>(), columns.data<int>(), values.data<T>(), rows, cols, entries()};
  }
};

struct ProductKernel;  // kernels/sparse_product.h

// Values are doubles, except in the last two. Every matrix has entries, and no result can have 2^31
// of them.
class SparseLibrary {
 public:
  virtual ~SparseLibrary() = default;

  // Sorts by `major` and then by `minor`, which lie below their extents. `companions` move with
  // them.
  virtual void sort(Index major_extent, Index minor_extent, VectorView<int> major, int* minor,
                    int* companions) = 0;

  virtual Csr transpose(const Csr& a) = 0;
  // Both keep the zeros that arise.
  virtual Csr add(const Csr& a, const Csr& b) = 0;
  virtual Csr multiply(const Csr& a, const Csr& b) = 0;

  // `a` has entries only in that triangle, and all of its diagonal.
  virtual void solve_triangle(const Csr& a, Uplo uplo, MatrixView<const double> b,
                              MatrixView<double> x) = 0;

  // Calls the kernel for each of `groups` by `slots`, where a slot has about `work` entries.
  virtual void run(Index groups, Index slots, Index work, const ProductKernel& kernel) = 0;

  // y = alpha a x + beta y, all in one real type, with x staged in fast memory.
  // False, with nothing done, where that would not pay.
  virtual bool multiply_staged(double /*alpha*/, const Csr& /*a*/, const Array& /*x*/,
                               double /*beta*/, const Array& /*y*/) {
    return false;
  }
};

}  // namespace gpublas
