#include "dense/batch.h"

#include "blas/products.h"
#include "core/error.h"
#include "core/interrupt.h"
#include "dense/cells.h"
#include "dense/condition.h"
#include "dense/factorise.h"
#include "kernels/catalogue.h"

namespace gpublas::dense {
namespace {

// Up to this order a matrix is too small for a library call of its own.
constexpr Index kLargestSmall = 32;

Array item_of(const Array& x, Index item, Index width) {
  return {x.storage, x.type, 2, x.rows, width, x.offset + (x.rank == 2 ? 0 : item * width * x.ld),
          x.ld};
}

std::string item_name(Index item) { return join("Matrix ", item + 1, " of the batch"); }

template <typename Step>
void for_items(Index count, Step step) {
  for (Index item = 0; item < count; ++item) {
    check_interrupt();
    try {
      step(item);
    } catch (const Error& error) {
      fail(error.fault(), item_name(item), " failed. ", error.what());
    }
  }
}

}  // namespace

Array batch_product(const Array& a, const Array& b, Index width, Index count, DataType type) {
  Backend& backend = a.backend();
  Array result = Array::allocate(backend, type, 3, a.rows, checked_product(width, count));
  const Index depth = b.rows;
  if (a.rows * width * depth <= kLargestSmall * kLargestSmall * kLargestSmall) {
    backend.for_each(
        result.rows, result.cols,
        kernels::BatchProduct{cells_of(a), cells_of(b), a.rank == 2 ? 0 : depth,
                              b.rank == 2 ? 0 : width, depth, width, cells_of(result)});
    return result;
  }
  const Array left = with_type(a, type);
  const Array right = with_type(b, type);
  const auto multiply = [&](auto one) {
    using T = decltype(one);
    for_items(count, [&](Index item) {
      blas::Products<T>{backend}.gemm(
          Trans::no, Trans::no, one, item_of(left, item, depth).view<T>(),
          item_of(right, item, width).view<T>(), 0, item_of(result, item, width).view<T>());
    });
  };
  type == DataType::float64 ? multiply(1.0) : multiply(1.0F);
  return result;
}

Array batch_cholesky(const Array& a, Index count) {
  const Array work = clone(a, DataType::float64);
  if (a.rows > kLargestSmall) {
    for_items(count, [&](Index item) {
      copy(cholesky(item_of(work, item, a.rows)), item_of(work, item, a.rows));
    });
  } else {
    const Buffer<double> statuses(a.backend(), count);
    a.backend().for_each(count, 1, kernels::BatchCholesky{work.view<double>(), statuses.data()});
    const std::vector<double> failed = statuses.to_host();
    for (Index item = 0; item < count; ++item) {
      if (failed[item] == 0) continue;
      fail(Fault::numeric, item_name(item), " has a leading minor of order ", failed[item],
           " that is not positive.");
    }
  }
  return with_type(work, real_type(a.type));
}

Array batch_solve(const Array& a, const Array& b, Index count, double tolerance) {
  const Array x = clone(b, DataType::float64);
  const Index width = count == 0 ? 0 : b.cols / count;
  if (a.rows > kLargestSmall) {
    for_items(count, [&](Index item) {
      copy(solve(item_of(a, item, a.rows), item_of(x, item, width), tolerance),
           item_of(x, item, width));
    });
  } else {
    const Array work = clone(a, DataType::float64);
    const Matrix<double> inverses(a.backend(), a.rows, a.cols);
    const Buffer<double> conditions(a.backend(), count);
    a.backend().for_each(count, 1,
                         kernels::BatchSolve{work.view<double>(), inverses.view(), x.view<double>(),
                                             width, conditions.data()});
    const std::vector<double> found = conditions.to_host();
    for (Index item = 0; item < count; ++item) {
      if (found[item] <= tolerance) check_condition(found[item], tolerance, item_name(item));
    }
  }
  return a.type == DataType::float32 && b.type != DataType::float64 ? clone(x, a.type) : x;
}

}  // namespace gpublas::dense
