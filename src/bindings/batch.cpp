// Batches of matrices, which are arrays of three dimensions.
#include "dense/batch.h"

#include "bindings/object.h"
#include "core/error.h"

namespace gpublas::bindings {
namespace {

void check_batch(const Object& x, const char* name) {
  if (x.array.rank == 3) return;
  fail(Fault::argument, "`", name, "` must have 3 dimensions, not ", x.array.rank, ".");
}

void check_squares(const Object& a) {
  check_batch(a, "a");
  if (a.extent(0) == a.extent(1) && a.extent(0) > 0) return;
  fail(Fault::argument, "`a` must hold square matrices, not ones of ", a.extent(0), " x ",
       a.extent(1), ".");
}

void check_conformity(const Object& a, const Object& b) {
  if (a.array.rank == b.array.rank && a.extent(2) != b.extent(2)) {
    fail(Fault::argument, "`a` has ", a.extent(2), " matrices and `b` has ", b.extent(2), ".");
  }
  if (a.extent(1) != b.extent(0)) {
    fail(Fault::argument, "`a` has ", counted(a.extent(1), "column"), " and `b` has ",
         counted(b.extent(0), "row"), ".");
  }
}

DataType precision(const Object& a, const Object& b) {
  return real_type(wider(a.array.type, b.array.type));
}

SEXP batch_product(SEXP left, SEXP right) {
  const std::vector<Object> both = together({{left, "a"}, {right, "b"}});
  const Object& a = both[0];
  const Object& b = both[1];
  if (a.array.rank != 2) check_batch(a, "a");
  if (b.array.rank != 2 || a.array.rank == 2) check_batch(b, "b");
  check_conformity(a, b);
  const Object& batch = a.array.rank == 3 ? a : b;
  return Outline().add(a, 0).add(b, 1).add(batch, 2).holding(
      dense::batch_product(a.array, b.array, b.extent(1), batch.extent(2), precision(a, b)));
}
GPUBLAS_ENTRY(batch_product);

SEXP batch_cholesky(SEXP given) {
  const Object a = together({{given, "a"}}).front();
  check_squares(a);
  return a.with_values(dense::batch_cholesky(a.array, a.extent(2)));
}
GPUBLAS_ENTRY(batch_cholesky);

SEXP batch_solve(SEXP left, SEXP right, SEXP tolerance) {
  const std::vector<Object> both = together({{left, "a"}, {right, "b"}});
  const Object& a = both[0];
  const Object& b = both[1];
  check_squares(a);
  check_batch(b, "b");
  check_conformity(a, b);
  return Outline().add(a, 1).add(b, 1).add(b, 2).holding(
      dense::batch_solve(a.array, b.array, a.extent(2), Rf_asReal(tolerance), precision(a, b)));
}
GPUBLAS_ENTRY(batch_solve);

}  // namespace
}  // namespace gpublas::bindings
