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

// Larger matrices gain from a team each only if there are many. A team's scratch space holds all
// of a matrix's `columns`.
bool suits_teams(const Array& a, Index columns, Index count) {
  const Index largest = count >= a.rows / 2 ? a.backend().tuning().largest_batched : kLargestSmall;
  return a.rows <= largest && columns <= 8 * largest;
}

template <typename Kernel>
void run_teams(const Array& a, Index columns, Index count, const Kernel& kernel) {
  Backend& backend = a.backend();
  const int size = backend.team_within(2 * columns - 1);
  backend.for_teams(count, 1, {size, kernel.scratch() * a.rows, kernel.scratch()}, kernel);
}

Array item_of(const Array& x, Index item, Index width) {
  return x.block(0, x.rank == 2 ? 0 : item * width, x.rows, width);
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
  const Index a_step = a.rank == 2 ? 0 : depth;
  const Index b_step = b.rank == 2 ? 0 : width;
  const Array left = with_type(a, type);
  const Array right = with_type(b, type);
  with_real(type, [&]<typename T>(T) {
    const blas::Products<T> products{backend};
    const auto view = [](const Array& x, Index item, Index cols) {
      return item_of(x, item, cols).view<T>();
    };
    if (result.size() > 0 && depth > 0 &&
        products->batched_gemm(view(left, 0, depth), a_step * left.ld, view(right, 0, width),
                               b_step * right.ld, view(result, 0, width), count)) {
      return;
    }
    if (a.rows * width * depth <= kLargestSmall * kLargestSmall * kLargestSmall) {
      return backend.for_each(result.rows, result.cols,
                              kernels::BatchProduct{cells_of(left), cells_of(right), a_step, b_step,
                                                    depth, width, cells_of(result)});
    }
    for_items(count, [&](Index item) {
      products.gemm(Trans::no, Trans::no, 1, view(left, item, depth), view(right, item, width), 0,
                    view(result, item, width));
    });
  });
  return result;
}

Array batch_cholesky(const Array& a, Index count) {
  Array factors = Array::allocate(a.backend(), real_type(a.type), 3, a.rows, a.cols);
  if (!suits_teams(a, a.rows, count)) {
    for_items(count, [&](Index item) {
      copy(cholesky(item_of(a, item, a.rows)), item_of(factors, item, a.rows));
    });
    return factors;
  }
  const Buffer<double> statuses(a.backend(), count);
  run_teams(a, a.rows, count,
            kernels::BatchCholesky{cells_of(a), static_cast<int>(a.rows), cells_of(factors),
                                   statuses.data()});
  const std::vector<double> failed = statuses.to_host();
  for (Index item = 0; item < count; ++item) {
    if (failed[item] == 0) continue;
    fail(Fault::numeric, item_name(item), " has a leading minor of order ", failed[item],
         " that is not positive.");
  }
  return factors;
}

Array batch_solve(const Array& a, const Array& b, Index count, double tolerance, DataType type) {
  Array x = Array::allocate(a.backend(), type, 3, b.rows, b.cols);
  const Index width = count == 0 ? 0 : b.cols / count;
  if (!suits_teams(a, 2 * a.rows + width, count)) {
    for_items(count, [&](Index item) {
      copy(solve(item_of(a, item, a.rows), item_of(b, item, width), tolerance, type),
           item_of(x, item, width));
    });
    return x;
  }
  const Buffer<double> conditions(a.backend(), count);
  run_teams(a, a.rows + width, count,
            kernels::BatchSolve{cells_of(a), cells_of(b), static_cast<int>(a.rows),
                                static_cast<int>(width), cells_of(x), conditions.data()});
  const std::vector<double> found = conditions.to_host();
  for (Index item = 0; item < count; ++item) {
    if (found[item] == 0 || found[item] < tolerance) {
      check_condition(found[item], tolerance, item_name(item));
    }
  }
  return x;
}

}  // namespace gpublas::dense
