// Reading and writing by position. An axis is a device vector of positions, or c(first, count,
// step).
#include "bindings/handle.h"
#include "bindings/routine.h"
#include "dense/cells.h"
#include "kernels/catalogue.h"

namespace gpublas::bindings {
namespace {

struct Axis {
  kernels::Cells positions;
  Index count;
  bool consecutive;
};

Axis read_axis(SEXP axis, Placement& placement) {
  if (const std::optional<Array> given = placement.consider(axis, "the index")) {
    return {dense::cells_of(*given), given->rows, false};
  }
  const Rcpp::NumericVector run(axis);
  return {{nullptr, DataType::float64, static_cast<Index>(run[2]), 0, run[0]},
          static_cast<Index>(run[1]),
          run[2] == 1};
}

// With NULL for `cols`, `rows` are positions among all the elements.
struct Chosen {
  Placement placement{Mixing::promote};
  Array from;
  Axis down;
  Axis across{dense::constant(1), 1, true};

  Chosen(SEXP x, SEXP rows, SEXP cols) : from(device_object(x)) {
    placement.consider(x, "x");
    down = read_axis(rows, placement);
    if (cols == R_NilValue) {
      from = dense::flattened(from);
    } else {
      across = read_axis(cols, placement);
    }
  }

  kernels::Selection selection() const {
    return {down.positions, across.positions, from.rows, from.cols};
  }

  // The same elements, if they are a block that lies inside.
  std::optional<Array> block() const {
    const auto row = static_cast<Index>(down.positions.constant) - 1;
    const auto col = static_cast<Index>(across.positions.constant) - 1;
    const bool inside =
        row >= 0 && col >= 0 && row + down.count <= from.rows && col + across.count <= from.cols;
    if (!down.consecutive || !across.consecutive || !inside) return {};
    return Array{from.storage, from.type,    2,
                 down.count,   across.count, from.offset + row + col * from.ld,
                 from.ld};
  }
};

SEXP gather(SEXP x, SEXP rows, SEXP cols) {
  const Chosen chosen(x, rows, cols);
  const Array& from = chosen.from;
  if (const auto block = chosen.block()) return make_handle(dense::clone(*block, from.type));
  const Array result =
      Array::allocate(from.backend(), from.type, 2, chosen.down.count, chosen.across.count);
  from.backend().for_each(
      result.rows, result.cols,
      kernels::Gather{chosen.selection(), dense::cells_of(from), dense::cells_of(result)});
  return make_handle(result);
}
GPUBLAS_ENTRY(gather);

// Writes into `fresh`, which has no gaps and a type that holds the values.
SEXP scatter(SEXP fresh, SEXP rows, SEXP cols, SEXP value) {
  Chosen chosen(fresh, rows, cols);
  chosen.placement.consider(value, "value");
  const Index height = chosen.down.count;
  const Index width = chosen.across.count;
  const Array values = dense::flattened(device_object(value, "value"));
  if (height * width == 0 || values.size() == 0) return fresh;
  if (const auto block = chosen.block(); block && values.size() == block->size()) {
    dense::copy(dense::reshaped(values, 2, height, width), *block);
  } else {
    values.backend().for_each(
        height, width,
        kernels::Scatter{chosen.selection(), dense::recycled(values, height, width),
                         dense::cells_of(chosen.from)});
  }
  return fresh;
}
GPUBLAS_ENTRY(scatter);

}  // namespace
}  // namespace gpublas::bindings
