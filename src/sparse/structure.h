// Making sparse matrices, with every index checked, and operations that change their pattern.
#pragma once

#include "core/sparse_library.h"

namespace gpublas::sparse {

// Fails unless this many rows, columns or entries can be indexed.
void check_size(double size, const char* noun);

// Integers from 0, for indices that count from `base`. `name` is the argument, for errors.
Array checked_indices(const Array& given, int base, Index extent, const char* name);

// The row of each entry, for pointers that start at 0 or 1. They may leave out or add empty rows at
// the end.
Array rows_of_pointers(const Array& given, Index rows, Index entries, const char* name);
// The same for offsets that are known to be valid.
Array rows_of_offsets(const Array& offsets, Index entries);

// Sorts the entries, and adds up those in one place. The indices are new and checked, and the
// values are not changed later.
Csr from_triplets(Index rows, Index cols, Array i, Array j, Array values);

// `positions` count from 1, and may repeat.
Csr rows_at(const Csr& a, const Array& positions);
// One below the other. They have the same columns, and values that `type` can hold.
Csr stacked(const std::vector<Csr>& blocks, DataType type);

Csr transposed(const Csr& a);
Csr add(const Csr& a, const Csr& b, DataType type);
Csr multiply(const Csr& a, const Csr& b, DataType type);

// As kernels::FindEntries.
Array find_entries(const Csr& a, const Array& i, const Array& j);
// The values there, which are zero where there is no entry.
Array values_at(const Csr& a, const Array& i, const Array& j);

// `a` has entries only in that triangle, and no zero on its diagonal.
Array solve_triangle(const Csr& a, Uplo uplo, const Array& b, DataType type);

}  // namespace gpublas::sparse
