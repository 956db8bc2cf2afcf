#include "sparse/structure.h"

#include <climits>

#include "core/error.h"
#include "core/interrupt.h"
#include "dense/apply.h"
#include "dense/copy.h"
#include "dense/fold.h"
#include "dense/select.h"
#include "kernels/catalogue.h"
#include "sparse/plan.h"

namespace gpublas::sparse {
namespace {

using dense::at;
using kernels::Cheap;
using kernels::Total;

constexpr DataType kInteger = DataType::integer;

Array segment(const Array& x, Index first, Index count) { return x.block(first, 0, count, 1); }

Array shifted(const Array& x, Index by) {
  return dense::applied(x, Cheap::add, dense::constant(static_cast<double>(by)), kInteger);
}

Array differences(const Array& x, DataType type) {
  return dense::applied(segment(x, 1, x.rows - 1), Cheap::subtract, dense::cells_of(x), type);
}

Array ones(Backend& backend, Index count) {
  Array x = Array::vector(backend, kDouble, count);
  dense::set_all(backend, x.view<double>(), 1);
  return x;
}

// The sums of x over the columns of each row's entries.
Array pattern_sums(Csr pattern, const Array& x) {
  pattern.values = ones(x.backend(), pattern.entries());
  Array sums = Array::vector(x.backend(), kDouble, pattern.rows);
  Plan(pattern).multiply(1, dense::with_type(x, kDouble), 0, sums);
  return sums;
}

Csr in_type(Csr a, DataType type) {
  const bool to_logical = !is_real(type) && is_real(a.values.type);
  a.values = to_logical ? dense::applied(a.values, Cheap::unequal, dense::constant(0), type)
                        : dense::with_type(a.values, type);
  return a;
}

Csr zeros(Backend& backend, Index rows, Index cols, DataType type) {
  Csr a = Csr::allocate(backend, rows, cols, 0, type);
  dense::clear(a.offsets);
  return a;
}

Array compare_neighbours(const Array& i, const Array& j) {
  Array signs = Array::vector(i.backend(), kInteger, i.rows);
  i.backend().for_each(i.rows, 1,
                       kernels::CompareNeighbours{i.data<int>(), j.data<int>(), signs.data<int>()});
  return signs;
}

Csr row_range(const Csr& a, Index first, Index count) {
  if (count == a.rows) return a;
  const auto start = static_cast<Index>(dense::value_at(a.offsets, first));
  const auto entries = static_cast<Index>(dense::value_at(a.offsets, first + count)) - start;
  // cuSPARSE wants aligned pointers, so these are copies.
  return {count, a.cols, shifted(segment(a.offsets, first, count + 1), -start),
          dense::clone(segment(a.columns, start, entries), kInteger),
          dense::clone(segment(a.values, start, entries), kDouble)};
}

}  // namespace

void check_size(double size, const char* noun) {
  if (size < INT_MAX) return;
  fail(Fault::unsupported, "A sparse object may have ", INT_MAX - 1, " ", noun,
       ", and this one needs ", static_cast<Index>(size), " or more.");
}

Array checked_indices(const Array& given, int base, Index extent, const char* name) {
  check_size(static_cast<double>(given.size()), "entries");
  const Array flat = dense::flattened(given);
  Array indices = Array::vector(given.backend(), kInteger, flat.rows);
  given.backend().for_each(flat.rows, 1,
                           kernels::Rebase{dense::cells_of(flat), static_cast<double>(base),
                                           static_cast<double>(extent), indices.data<int>()});
  if (dense::total_of(Total::least, indices) >= 0) return indices;
  const Array wrong = dense::applied(indices, Cheap::less, dense::constant(0), DataType::logical);
  const auto place = static_cast<Index>(dense::value_at(dense::positions_of(wrong, false), 0));
  const double value = dense::value_at(flat, place - 1);
  fail(Fault::argument, "`", name, "` must hold whole numbers from ", base, " to ",
       extent - 1 + base, ", but element ", place, " is ", std::isnan(value) ? "NA" : join(value),
       ".");
}

Array rows_of_pointers(const Array& given, Index rows, Index entries, const char* name) {
  const double base = given.size() == 0 ? NAN : dense::value_at(dense::flattened(given), 0);
  if (base != 0 && base != 1) fail(Fault::argument, "`", name, "` must start with 0 or 1.");
  const Array offsets = checked_indices(given, static_cast<int>(base), entries + 1, name);
  if (dense::total_of(Total::least, differences(offsets, kInteger)) < 0) {
    fail(Fault::argument, "`", name, "` must not decrease.");
  }
  const auto covered =
      static_cast<Index>(dense::value_at(offsets, std::min(rows, offsets.rows - 1)));
  if (covered != entries) {
    fail(Fault::argument, "`", name, "` must cover all ", entries, " entries within its first ",
         rows + 1, " elements, but it covers ", covered, ".");
  }
  return rows_of_offsets(offsets, entries);
}

Array rows_of_offsets(const Array& offsets, Index entries) {
  Array rows = Array::vector(offsets.backend(), kInteger, entries);
  offsets.backend().for_each(
      ceil_div(entries, kernels::RowsOfOffsets::kRun), 1,
      kernels::RowsOfOffsets{offsets.view<int>().col(0), rows.view<int>().col(0)});
  return rows;
}

Csr from_triplets(Index rows, Index cols, Array i, Array j, Array values) {
  Backend& backend = i.backend();
  const DataType type = values.type;
  if (dense::total_of(Total::least, compare_neighbours(i, j)) <= 0) {
    const Array order = dense::sequence(backend, 0, i.rows);
    backend.sparse().sort(rows, cols, i.view<int>().col(0), j.data<int>(), order.data<int>());
    const Array firsts = dense::positions_of(compare_neighbours(i, j), false);
    if (firsts.rows == i.rows) {
      values = at(values, shifted(order, 1));
    } else {
      const Array starts = dense::sequence(backend, i.rows - firsts.rows, firsts.rows + 1);
      dense::copy(shifted(firsts, -1), segment(starts, 0, firsts.rows));
      values = pattern_sums({firsts.rows, i.rows, starts, order, {}}, values);
      i = at(i, firsts);
      j = at(j, firsts);
    }
  }
  const Array offsets = Array::vector(backend, kInteger, rows + 1);
  backend.for_each(rows + 1, 1, kernels::OffsetsOfRows{i.view<int>().col(0), offsets.data<int>()});
  return in_type({rows, cols, offsets, j, values}, type);
}

Csr rows_at(const Csr& a, const Array& positions) {
  Backend& backend = a.backend();
  check_size(static_cast<double>(positions.rows), "rows or columns");
  const Array counts = at(differences(a.offsets, kInteger), positions);
  const double total = dense::total_of(Total::sum, counts);
  if (std::isnan(total)) fail(Fault::argument, "A subscript is out of bounds.");
  check_size(total, "entries");
  const auto entries = static_cast<Index>(total);
  const Array offsets = dense::zero_vector(backend, kInteger, positions.rows + 1);
  dense::copy(dense::scan(Total::sum, counts, kInteger), segment(offsets, 1, positions.rows));
  const Array starts = at(a.offsets, positions);
  const Array sources = rows_of_offsets(offsets, entries);
  backend.for_each(
      entries, 1,
      kernels::SourcesOfEntries{offsets.data<int>(), starts.data<int>(), sources.data<int>()});
  return {positions.rows, a.cols, offsets, at(a.columns, sources), at(a.values, sources)};
}

Csr stacked(const std::vector<Csr>& blocks, DataType type) {
  Backend& backend = blocks.front().backend();
  Index rows = 0;
  Index entries = 0;
  for (const Csr& block : blocks) {
    rows += block.rows;
    entries += block.entries();
  }
  check_size(static_cast<double>(rows), "rows or columns");
  check_size(static_cast<double>(entries), "entries");
  Csr all = Csr::allocate(backend, rows, blocks.front().cols, entries, type);
  Index row = 0;
  Index start = 0;
  for (const Csr& block : blocks) {
    dense::copy(shifted(block.offsets, start), segment(all.offsets, row, block.rows + 1));
    dense::copy(block.columns, segment(all.columns, start, block.entries()));
    dense::copy(block.values, segment(all.values, start, block.entries()));
    row += block.rows;
    start += block.entries();
  }
  return all;
}

Csr transposed(const Csr& a) {
  if (a.entries() == 0) return zeros(a.backend(), a.cols, a.rows, a.values.type);
  return in_type(a.backend().sparse().transpose(in_type(a, kDouble)), a.values.type);
}

Csr add(const Csr& a, const Csr& b, DataType type) {
  if (a.entries() == 0 || b.entries() == 0) return in_type(a.entries() == 0 ? b : a, type);
  check_size(static_cast<double>(a.entries() + b.entries()), "entries in the terms of a sum");
  return in_type(a.backend().sparse().add(in_type(a, kDouble), in_type(b, kDouble)), type);
}

// In blocks of rows, since cuSPARSE's work space grows with the number of multiplications.
Csr multiply(const Csr& a, const Csr& b, DataType type) {
  Backend& backend = a.backend();
  if (a.entries() == 0 || b.entries() == 0) return zeros(backend, a.rows, b.cols, type);
  const std::vector<double> work =
      dense::values_of(pattern_sums(a, differences(b.offsets, kDouble)));
  const std::vector<double> terms = dense::values_of(differences(a.offsets, kInteger));
  double fewest = 0;  // a row of the result has at least the mean length of the rows that it sums
  for (Index row = 0; row < a.rows; ++row) fewest += work[row] / std::max(terms[row], 1.0);
  check_size(fewest, "entries");

  const Csr left = in_type(a, kDouble);
  const Csr right = in_type(b, kDouble);
  const auto budget = static_cast<double>(backend.work_bytes()) / kBytes<double>;
  std::vector<Csr> blocks;
  Index entries = 0;
  for (Index first = 0, end = 0; first < a.rows; first = end) {
    check_interrupt();
    double taken = work[end++];
    while (end < a.rows && taken + work[end] <= budget) taken += work[end++];
    blocks.push_back(taken == 0
                         ? zeros(backend, end - first, b.cols, kDouble)
                         : backend.sparse().multiply(row_range(left, first, end - first), right));
    check_size(static_cast<double>(entries += blocks.back().entries()), "entries");
  }
  return blocks.size() == 1 ? in_type(blocks.front(), type) : stacked(blocks, type);
}

Array find_entries(const Csr& a, const Array& i, const Array& j) {
  Array positions = Array::vector(a.backend(), kInteger, i.rows);
  a.backend().for_each(i.rows, 1,
                       kernels::FindEntries{a.view(), dense::cells_of(i), dense::cells_of(j),
                                            positions.data<int>()});
  return positions;
}

Array values_at(const Csr& a, const Array& i, const Array& j) {
  const Array found = find_entries(a, i, j);
  const Array zero = dense::zero_vector(a.backend(), a.values.type, 1);
  return dense::choose(found, at(a.values, found), zero, true, a.values.type);
}

Array solve_triangle(const Csr& a, Uplo uplo, const Array& b, DataType type) {
  const Array x = Array::allocate(a.backend(), kDouble, b.rank, b.rows, b.cols);
  if (x.size() > 0) {
    a.backend().sparse().solve_triangle(in_type(a, kDouble), uplo,
                                        dense::clone(b, kDouble).view<double>(), x.view<double>());
  }
  return dense::with_type(x, type);
}

}  // namespace gpublas::sparse
