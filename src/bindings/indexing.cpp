// R's `[`, `[<-`, drop() and ifelse(). The first two subscripts come by themselves, and the `later`
// ones in a list.
#include "bindings/subscript.h"
#include "core/error.h"
#include "dense/cells.h"
#include "dense/fold.h"

namespace gpublas::bindings {
namespace {

using Use = Subscript::Use;

std::vector<Subscript> read_subscripts(const Object& x, int count, SEXP i, SEXP j, SEXP later,
                                       Use use) {
  if (count < 2) return {Subscript::of_elements(x, i, use)};
  if (count != x.array.rank) {
    fail(Fault::argument, "`x` has ", counted(x.array.rank, "dimension"), ", not ", count, ".");
  }
  std::vector<Subscript> all;
  all.reserve(count);
  for (int k = 0; k < count; ++k) {
    all.push_back(Subscript::along(x, k, k == 0 ? i : k == 1 ? j : VECTOR_ELT(later, k - 2), use));
  }
  return all;
}

// The subscripts as rows and columns of a matrix.
struct Part {
  Array of;
  dense::Positions rows;
  dense::Positions cols;

  Part(const Object& x, const Array& values, const std::vector<Subscript>& all, Use use)
      : of(all.size() == 1 ? dense::flattened(values) : values),
        rows(all[0].positions(values.backend(), use)) {
    if (all.size() == 2) cols = all[1].positions(values.backend(), use);
    if (all.size() > 2) cols = Subscript::combined(x, all).positions(values.backend(), use);
  }
};

// A single value becomes an R number.
SEXP dropped(Outline outline, const Array& fresh) {
  outline.drop();
  const Rcpp::Shield<SEXP> result(outline.holding(fresh));
  if (fresh.size() != 1) return result;
  return call_r("single_value", static_cast<SEXP>(result));
}

SEXP select_part(SEXP given, SEXP count, SEXP i, SEXP j, SEXP later, SEXP drop) {
  const Object x(given);
  if (Rf_asInteger(count) < 2 && TYPEOF(i) == SYMSXP) {
    return x.with_values(dense::clone(x.array, x.array.type));
  }
  const std::vector<Subscript> all =
      read_subscripts(x, Rf_asInteger(count), i, j, later, Use::read);
  Outline outline;
  for (int k = 0; k < length(all); ++k) {
    const bool named = all[k].count() > 0 || all.size() == 1;
    outline.add(all[k].count(), {named ? all[k].names() : Rcpp::RObject(), x.margin(k).title});
  }
  const Part part(x, x.array, all, Use::read);
  const Array values = dense::gather(part.of, part.rows, part.cols);
  return read_argument<bool>(drop, "drop") ? dropped(outline, values) : outline.holding(values);
}
GPUBLAS_ENTRY(select_part);

SEXP drop_extents(SEXP given) {
  const Object x(given);
  Outline outline;
  for (int k = 0; k < x.array.rank; ++k) outline.add(x, k);
  return dropped(outline, dense::clone(x.array, x.array.type));
}
GPUBLAS_ENTRY(drop_extents);

void check_replacement(const std::vector<Subscript>& all, Index supplied) {
  if (supplied == 1) return;
  Index count = 1;
  for (const Subscript& subscript : all) {
    count = checked_product(count, subscript.count());
    if (!subscript.has_missing()) continue;
    fail(Fault::argument,
         "A subscript may have missing values only if `value` is a single number.");
  }
  if (count == 0 || (supplied > 0 && count % supplied == 0)) return;
  const std::string text =
      join("The ", count, " places to fill are not a multiple of the ", supplied, " in `value`.");
  supplied > 0 && all.size() == 1 ? warn(text) : fail(Fault::argument, text);
}

SEXP replace_part(SEXP given, SEXP count_argument, SEXP i, SEXP j, SEXP later, SEXP replacement) {
  Object x(given);
  const int count = Rf_asInteger(count_argument);
  const Array value = beside(replacement, x.array, "value").array;
  const DataType type = wider(x.array.type, value.type);
  if (count == 1 && value.size() == 1 && is_handle(i)) {
    const Array mask = beside(i, x.array, "the index").array;
    if (mask.type == DataType::logical && mask.size() == x.array.size()) {
      const Array shaped = dense::reshaped(mask, x.array.rank, x.array.rows, x.array.cols);
      return x.with_values(dense::choose(shaped, value, x.array, true, type));
    }
  }
  std::vector<Subscript> all = read_subscripts(x, count, i, j, later, Use::write);
  if (count == 1 && all[0].may_reach_beyond()) {
    x = Object(call_r("lengthened", given, Rcpp::List::create(i)));
    all = read_subscripts(x, count, i, j, later, Use::write);
  }
  check_replacement(all, value.size());
  const Array result = dense::clone(x.array, type);
  const Part part(x, result, all, Use::write);
  dense::scatter(part.of, part.rows, part.cols, value);
  return x.with_values(result);
}
GPUBLAS_ENTRY(replace_part);

// `condition` is logical. As in base R, a branch that is never taken does not widen the type.
SEXP if_else(SEXP condition, SEXP if_true, SEXP if_false) {
  const std::vector<Object> operands =
      together({{condition, "test"}, {if_true, "yes"}, {if_false, "no"}});
  const Array& test = operands[0].array;
  const Array& yes = operands[1].array;
  const Array& no = operands[2].array;
  DataType type = wider(yes.type, no.type);
  if (yes.type != type && dense::total_of(kernels::Total::least, test, true) > 0) type = yes.type;
  if (no.type != type && dense::total_of(kernels::Total::greatest, test, true) < 1) type = no.type;
  return operands[0].with_values(dense::choose(test, yes, no, false, type));
}
GPUBLAS_ENTRY(if_else);

}  // namespace
}  // namespace gpublas::bindings
