// Runs a program of R/translate.R on its operands, with R's rules for types.
#include "bindings/functions.h"
#include "bindings/host_data.h"
#include "bindings/object.h"
#include "bindings/placement.h"
#include "core/compiler.h"
#include "core/error.h"
#include "dense/cells.h"
#include "dense/fold.h"

namespace gpublas::bindings {
namespace {

using kernels::Cheap;
using kernels::Total;
using Kind = Instruction::Kind;

// The parts of a program: each step's name, its three inputs from 1, and its constant or operand;
// the names of the arguments, and then of the captured numbers; the names that it calls, and the
// functions that they stood for; and where to look names up, if not in the function's environment.
enum class Field { steps, inputs, details, operands, called, functions, scope };

SEXP field_of(SEXP program, Field field) { return VECTOR_ELT(program, static_cast<int>(field)); }

bool calls_same_functions(SEXP program, SEXP scope) {
  SEXP called = field_of(program, Field::called);
  bool same = true;
  Rcpp::unwindProtect([&] {
    for (Index k = 0; k < XLENGTH(called) && same; ++k) {
      same = Rf_findFun(Rf_installChar(STRING_ELT(called, k)), scope) ==
             VECTOR_ELT(field_of(program, Field::functions), k);
    }
    return R_NilValue;
  });
  return same;
}

Rcpp::RObject captured(SEXP name, SEXP scope) {
  static const Rcpp::Function find("get0", R_BaseEnv);
  Rcpp::RObject x = find(Rcpp::String(name), scope);
  if (is_bare_number(x)) return x;
  return call_r("captured_number", Rcpp::String(name), scope);
}

class FusedCall {
 public:
  FusedCall(SEXP program, SEXP arguments, SEXP scope) : names_(field_of(program, Field::operands)) {
    const Index count = XLENGTH(arguments);
    for (Index k = 0; k < count; ++k) placement_.consider(VECTOR_ELT(arguments, k), name(k));
    for (Index k = 0; k < count; ++k) add_operand(VECTOR_ELT(arguments, k), name(k));
    for (Index k = 0; k < count; ++k) check_length(k);
    for (Index k = count; k < XLENGTH(names_); ++k) {
      add_operand(captured(STRING_ELT(names_, k), scope), name(k));
    }
    job.count = lead_ ? lead_->array.size() : 1;
    SEXP steps = field_of(program, Field::steps);
    const int* inputs = INTEGER(field_of(program, Field::inputs));
    for (Index k = 0; k < XLENGTH(steps); ++k, inputs += 3) {
      add_step(CHAR(STRING_ELT(steps, k)), inputs,
               VECTOR_ELT(field_of(program, Field::details), k));
    }
    job.type = is_real(types_.back()) ? placement_.precision() : types_.back();
  }

  Backend& backend() const { return placement_.backend(); }
  SEXP holding(const Array& values) const {
    if (!lead_) return make_handle(values);
    const Array& like = lead_->array;
    return lead_->with_values(dense::reshaped(values, like.rank, like.rows, like.cols));
  }

  FusedJob job;

 private:
  const char* name(Index k) const { return CHAR(STRING_ELT(names_, k)); }

  void add_operand(SEXP x, const char* label) {
    if (is_bare_number(x)) {
      job.operands.push_back({{}, Rf_asReal(x)});
      operand_types_.push_back(type_of(x, kDouble));
      return;
    }
    const Object object =
        is_handle(x) ? Object(x, label)
                     : beside(x, Array::vector(backend(), placement_.precision(), 0), label);
    const Array& array = object.array;
    const bool same_size = lead_ && array.size() == lead_->array.size();
    if (same_size && array.rank > 1 && lead_->array.rank > 1 &&
        R_compute_identical(shape_of(object.handle), shape_of(lead_->handle), 0) == FALSE) {
      fail(Fault::argument, "`", label, "` does not have the dimensions of the arrays before it.");
    }
    const bool leads =
        !lead_ || (same_size ? array.rank > 1 && lead_->array.rank == 1
                             : array.size() == 0 ||
                                   (lead_->array.size() > 0 && array.size() > lead_->array.size()));
    if (leads) lead_ = object;
    job.operands.push_back({dense::flattened(array)});
    operand_types_.push_back(array.type);
    ranks_.resize(job.operands.size());
    ranks_.back() = array.rank;
  }

  void check_length(Index k) const {
    const Index size = job.operands[k].values.rows;
    if (size <= 1 || size == lead_->array.size()) return;
    if (lead_->array.size() % size == 0 && ranks_[k] == 1) return;
    fail(Fault::argument, "`", name(k), "` has ", size, " values, which cannot be recycled to ",
         lead_->array.size(), ".");
  }

  void add_step(const std::string& function, const int* given, SEXP detail) {
    std::array<int, 3> inputs{};
    std::array<DataType, 3> types{DataType::logical, DataType::logical, DataType::logical};
    for (int k = 0; k < 3 && given[k] > 0; ++k) {
      inputs[k] = places_.at(given[k] - 1);
      types[k] = types_.at(given[k] - 1);
    }
    if (given[1] == 0) inputs[1] = inputs[0];
    DataType type = kDouble;
    if (function == "operand") {
      const int k = Rf_asInteger(detail) - 1;
      type = operand_types_.at(k);
      job.steps.push_back({Kind::operand, k, {}, 0});
    } else if (function == "constant") {
      type = type_of(detail, kDouble);
      job.steps.push_back({Kind::constant, 0, {}, Rf_asReal(detail)});
    } else if (function == "ifelse") {
      type = wider(types[1], types[2]);
      job.steps.push_back({Kind::choose, 0, inputs, 0});
    } else {
      type = add_function(function, inputs, !is_real(types[0]) && !is_real(types[1]));
    }
    places_.push_back(static_cast<int>(length(job.steps) - 1));
    types_.push_back(type);
  }

  DataType add_function(const std::string& name, const std::array<int, 3>& inputs, bool whole) {
    if (name == "as.integer") {
      job.steps.push_back({Kind::whole, 0, inputs, 0});
      return DataType::integer;
    }
    const Function& function = find_function(name.c_str());
    const DataType type = result_type(function, whole, kDouble);
    job.steps.push_back(
        {function.code.index() == 0 ? Kind::cheap : Kind::costly,
         std::visit([](auto code) { return static_cast<int>(code); }, function.code), inputs, 0});
    const int last = static_cast<int>(length(job.steps) - 1);
    if (type == DataType::integer) job.steps.push_back({Kind::whole, 0, {last}, 0});
    return type;
  }

  SEXP names_;
  Placement placement_{Mixing::promote};
  std::optional<Object> lead_;  // whose shape the result takes
  std::vector<DataType> operand_types_;
  std::vector<int> ranks_;
  // For each of R's steps.
  std::vector<int> places_;
  std::vector<DataType> types_;
};

struct Summary {
  Total total;
  Reduction reduction;
};
constexpr std::array<Summary, 5> kSummaries{{{Total::sum, {Cheap::add, 0}},
                                             {Total::product, {Cheap::multiply, 1}},
                                             {Total::least, {Cheap::smaller, HUGE_VAL}},
                                             {Total::greatest, {Cheap::larger, -HUGE_VAL}},
                                             {Total::sum, {Cheap::add, 0}}}};
constexpr Index kMean = 4;

SEXP reduce(const FusedCall& call, Index choice, const char* headers) {
  double total = kSummaries[choice].reduction.identity;
  if (call.job.count > 0) {
    const Array parts = call.backend().compiler().run(call.job, headers);
    total = parts.rows == 1 ? dense::value_at(parts, 0)
                            : dense::total_of(kSummaries[choice].total, parts);
  }
  return Rf_ScalarReal(choice == kMean ? total / static_cast<double>(call.job.count) : total);
}

// As R's run_fused(). NULL if the function must be translated first.
SEXP run_fused(SEXP program, SEXP environment, SEXP arguments, SEXP summary, SEXP headers) {
  if (program == R_NilValue) return R_NilValue;
  SEXP own = field_of(program, Field::scope);
  SEXP scope = own == R_NilValue ? environment : own;
  if (!calls_same_functions(program, scope)) return R_NilValue;
  FusedCall call(program, arguments, scope);
  Index choice = 0;
  if (summary != R_NilValue) {
    choice = read_word(VECTOR_ELT(summary, 0), "op", {"sum", "prod", "min", "max", "mean"});
    call.job.reduction = kSummaries[choice].reduction;
    call.job.type = kDouble;
  }
  if (headers == R_NilValue) return Rcpp::wrap(fused_source(call.job, "").text);
  const char* folder = CHAR(Rf_asChar(headers));
  if (call.job.reduction) return reduce(call, choice, folder);
  return call.holding(call.job.count == 0 ? Array::vector(call.backend(), call.job.type, 0)
                                          : call.backend().compiler().run(call.job, folder));
}
GPUBLAS_ENTRY(run_fused);

}  // namespace
}  // namespace gpublas::bindings
