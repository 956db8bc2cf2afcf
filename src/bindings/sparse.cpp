// Making sparse matrices, and reading and combining their structure.
#include "bindings/object.h"
#include "bindings/operator.h"
#include "bindings/placement.h"
#include "core/error.h"
#include "dense/apply.h"
#include "dense/select.h"
#include "sparse/structure.h"

namespace gpublas::bindings {
namespace {

using Rcpp::as;
using Rcpp::List;
using Rcpp::Named;

// `major` holds row pointers if it is `compressed`, and otherwise a row for each entry. `names` are
// those of the three arguments. The values are taken over, and must not change afterwards.
SEXP sparse_build(SEXP major, SEXP minor, SEXP values, SEXP shape, SEXP base, SEXP compressed,
                  SEXP names) {
  const auto name = [&](int k) { return CHAR(STRING_ELT(names, k)); };
  Placement placement(Mixing::promote);
  const std::array given{major, minor, values};
  for (int k = 0; k < 3; ++k) placement.consider(given[k], name(k));
  // Indices that passed through floats would lose digits.
  const Array exact = Array::vector(placement.backend(), DataType::float64, 0);
  const std::array parts{beside(major, exact, name(0)), beside(minor, exact, name(1)),
                         beside(values, exact, name(2))};
  const bool has_pointers = as<bool>(compressed);
  const Index entries = parts[1].array.size();
  for (int k = has_pointers ? 2 : 0; k < 3; k += 2) {
    if (parts[k].array.size() == entries) continue;
    fail(Fault::argument, "`", name(k), "` must have the ", entries, " elements of `", name(1),
         "`, not ", parts[k].array.size(), ".");
  }
  const Array size = with_shape({}, shape);
  sparse::check_size(static_cast<double>(std::max(size.rows, size.cols)), "rows or columns");
  const Array j = sparse::checked_indices(parts[1].array, as<int>(base), size.cols, name(1));
  const Array i = has_pointers
                      ? sparse::rows_of_pointers(parts[0].array, size.rows, entries, name(0))
                      : sparse::checked_indices(parts[0].array, as<int>(base), size.rows, name(0));
  return make_operator(
      sparse::from_triplets(size.rows, size.cols, i, j, dense::flattened(parts[2].array)));
}
GPUBLAS_ENTRY(sparse_build);

// The same pattern with other values, which are taken over. They come in the order of the rows.
SEXP sparse_revalue(SEXP pointer, SEXP values) {
  Csr a = read_operator(pointer).matrix();
  a.values = dense::flattened(beside(values, a.values, "value").array);
  if (a.values.rows != a.entries()) {
    fail(Fault::argument, "`value` must have ", counted(a.entries(), "element"), ", not ",
         a.values.rows, ".");
  }
  return make_operator(a);
}
GPUBLAS_ENTRY(sparse_revalue);

// These share the matrix's memory, so users must get only copies.
SEXP sparse_parts(SEXP pointer) {
  const Csr a = read_operator(pointer).matrix();
  const auto held = [](const Array& x) { return Rcpp::RObject(make_handle(dense::flattened(x))); };
  return List::create(Named("offsets") = held(a.offsets), Named("columns") = held(a.columns),
                      Named("values") = held(a.values));
}
GPUBLAS_ENTRY(sparse_parts);

// From 0, for integer offsets that are valid.
SEXP sparse_rows(SEXP offsets, SEXP entries) {
  return make_handle(
      sparse::rows_of_offsets(device_object(offsets), read_argument<Index>(entries, "entries")));
}
GPUBLAS_ENTRY(sparse_rows);

// The positions of the entries at these rows and columns, or else the values there.
SEXP sparse_find(SEXP pointer, SEXP i, SEXP j, SEXP values) {
  const Csr a = read_operator(pointer).matrix();
  const Array rows = dense::flattened(beside(i, a.offsets, "i").array);
  const Array cols = dense::flattened(beside(j, a.offsets, "j").array);
  if (rows.rows != cols.rows) fail(Fault::argument, "`i` and `j` must have the same length.");
  return make_handle((as<bool>(values) ? sparse::values_at : sparse::find_entries)(a, rows, cols));
}
GPUBLAS_ENTRY(sparse_find);

SEXP sparse_take_rows(SEXP pointer, SEXP positions) {
  const Csr a = read_operator(pointer).matrix();
  return make_operator(
      sparse::rows_at(a, dense::flattened(beside(positions, a.offsets, "i").array)));
}
GPUBLAS_ENTRY(sparse_take_rows);

// A list of one operator or more, with the same columns.
SEXP sparse_stack(SEXP pointers) {
  std::vector<Csr> blocks;
  DataType type = DataType::logical;
  for (Index k = 0; k < XLENGTH(pointers); ++k) {
    const Csr& block = blocks.emplace_back(read_operator(VECTOR_ELT(pointers, k)).matrix());
    check_same_place(blocks.front().backend(), "the first operand", block.backend(), "a later one");
    type = wider(type, block.values.type);
  }
  return make_operator(sparse::stacked(blocks, type));
}
GPUBLAS_ENTRY(sparse_stack);

// A new vector of zeros, but for `values` at `positions`, which differ from each other.
SEXP sparse_spread(SEXP values, SEXP positions, SEXP size) {
  const Array given = device_object(values);
  const Array result =
      dense::zero_vector(given.backend(), given.type, read_argument<Index>(size, "size"));
  dense::scatter(result, dense::Positions::in(dense::flattened(device_object(positions))), {},
                 given);
  return make_handle(result);
}
GPUBLAS_ENTRY(sparse_spread);

// The integers from 0, beside a device object.
SEXP sparse_sequence(SEXP like, SEXP count) {
  sparse::check_size(as<double>(count), "entries");
  return make_handle(
      dense::sequence(device_object(like).backend(), 0, read_argument<Index>(count, "count")));
}
GPUBLAS_ENTRY(sparse_sequence);

SEXP sparse_combine(SEXP left, SEXP right, SEXP is_product) {
  const Held a = read_operator(left);
  const Held b = read_operator(right);
  check_same_place(a.values().backend(), "x", b.values().backend(), "y");
  const bool product = as<bool>(is_product);
  if (product ? a.rows(Trans::yes) != b.rows()
              : a.rows() != b.rows() || a.rows(Trans::yes) != b.rows(Trans::yes)) {
    fail(Fault::argument, "Non-conformable arguments: `x` is ", a.rows(), " x ", a.rows(Trans::yes),
         " and `y` is ", b.rows(), " x ", b.rows(Trans::yes), ".");
  }
  const DataType type = real_type(wider(a.values().type, b.values().type));
  return make_operator((product ? sparse::multiply : sparse::add)(a.matrix(), b.matrix(), type));
}
GPUBLAS_ENTRY(sparse_combine);

}  // namespace
}  // namespace gpublas::bindings
