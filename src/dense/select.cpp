#include "dense/select.h"

#include "dense/cells.h"
#include "kernels/catalogue.h"

namespace gpublas::dense {
namespace {

kernels::Selection selection(const Array& x, const Positions& rows, const Positions& cols) {
  const auto cells = [](const Positions& along) {
    return along.is_run() ? counting(along.first) : cells_of(along.listed);
  };
  return {cells(rows), cells(cols), x.rows, x.cols};
}

Array block_at(const Array& x, const Positions& rows, const Positions& cols) {
  return x.block(rows.first - 1, cols.first - 1, rows.count, cols.count);
}

}  // namespace

Array gather(const Array& x, const Positions& rows, const Positions& cols) {
  Array result = Array::allocate(x.backend(), x.type, 2, rows.count, cols.count);
  if (result.size() == 0) return result;
  if (rows.is_run() && cols.is_run()) {
    copy(block_at(x, rows, cols), result);
  } else {
    x.backend().for_each(rows.count, cols.count,
                         kernels::Gather{selection(x, rows, cols), cells_of(x), cells_of(result)});
  }
  return result;
}

Array at(const Array& x, const Array& positions) {
  return flattened(gather(x, Positions::in(positions), {}));
}

void scatter(const Array& x, const Positions& rows, const Positions& cols, const Array& values) {
  const Index count = rows.count * cols.count;
  if (count == 0 || values.size() == 0) return;
  if (rows.is_run() && cols.is_run() && values.size() == count) {
    return copy(values.rows == rows.count ? values : reshaped(values, 2, rows.count, cols.count),
                block_at(x, rows, cols));
  }
  const Array flat = flattened(values);
  x.backend().for_each(rows.count, cols.count,
                       kernels::Scatter{selection(x, rows, cols),
                                        recycled(flat, rows.count, cols.count), cells_of(x)});
}

void fill(const Array& x, const Array& values) {
  scatter(x, Positions::run(1, x.rows), Positions::run(1, x.cols), values);
}

Array choose(const Array& test, const Array& yes, const Array& no, bool missing_is_false,
             DataType type) {
  Array result = Array::allocate(test.backend(), type, test.rank, test.rows, test.cols);
  const std::array<Array, 3> flat{flattened(test), flattened(yes), flattened(no)};
  const auto cells = [&](const Array& x) {
    return x.size() == 0 ? constant(kernels::missing()) : recycled(x, test.size(), 1);
  };
  test.backend().for_each(
      test.size(), 1,
      kernels::Choose{
          {missing_is_false}, cells(flat[0]), cells(flat[1]), cells(flat[2]), cells_of(result)});
  return result;
}

}  // namespace gpublas::dense
