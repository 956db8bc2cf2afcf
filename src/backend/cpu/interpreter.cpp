// Runs a translated R function a strip at a time, so that its steps stay in the cache.
#include "backend/cpu/backend.h"
#include "backend/cpu/elementwise.h"
#include "backend/cpu/loops.h"
#include "core/compiler.h"
#include "dense/cells.h"

namespace gpublas::cpu {
namespace {

using Kind = Instruction::Kind;

class Strips {
 public:
  explicit Strips(const FusedJob& job)
      : job_(job),
        length_(std::min(kStripLength, job.count)),
        space_(job.steps.size() * length_),
        values_(job.steps.size()) {}

  const double* evaluate(Index first, Index count) {
    for (Index k = 0; k < length(values_); ++k) {
      values_[k] = take(job_.steps[k], first, count, &space_[k * length_]);
    }
    return values_.back();
  }

 private:
  const double* take(const Instruction& step, Index first, Index count, double* out) const {
    const double* x = values_[step.inputs[0]];
    const double* y = values_[step.inputs[1]];
    const double* z = values_[step.inputs[2]];
    const auto fill = [&](auto value) {
      for (Index i = 0; i < count; ++i) out[i] = value(i);
      return out;
    };
    switch (step.kind) {
      case Kind::operand: {
        const FusedOperand& operand = job_.operands[step.code];
        return load_strip(operand.is_number() ? dense::constant(operand.number)
                                              : dense::recycled(operand.values, job_.count, 1),
                          first, 0, count, out);
      }
      case Kind::constant:
        return fill([value = step.constant](Index) { return value; });
      case Kind::cheap:
        apply_to_strip(static_cast<kernels::Cheap>(step.code), x, y, count, out);
        return out;
      case Kind::costly:
        return fill([&, function = static_cast<kernels::Costly>(step.code)](Index i) {
          return kernels::apply(function, x[i], y[i]);
        });
      case Kind::choose:
        return fill([&](Index i) { return kernels::choose(x[i], y[i], z[i]); });
      default:
        return fill([&](Index i) { return kernels::convert<double>(kernels::convert<int>(x[i])); });
    }
  }

  const FusedJob& job_;
  Index length_;
  std::vector<double> space_;
  std::vector<const double*> values_;
};

double combined(Reduction reduction, const double* values, Index count) {
  if (reduction.combine == kernels::Cheap::add) {
    return sum_over(0, count, [=](Index i) { return values[i]; });
  }
  return std::accumulate(values, values + count, reduction.identity, [&](double a, double b) {
    return kernels::apply(reduction.combine, a, b);
  });
}

class Interpreter final : public Compiler {
 public:
  Array run(const FusedJob& job, const std::string& /*headers*/) override {
    const Index strips = ceil_div(job.count, kStripLength);
    Array result = Array::vector(backend(), job.type, job.reduction ? strips : job.count);
    const kernels::Cells cells = dense::cells_of(result);
    over_ranges(strips, kStripLength, [&](Index strip, Index end) {
      for (Strips own(job); strip < end; ++strip) {
        const Index first = strip * kStripLength;
        const Index count = std::min(kStripLength, job.count - first);
        const double* values = own.evaluate(first, count);
        if (job.reduction) {
          cells.set(strip, 0, combined(*job.reduction, values, count));
        } else {
          store_strip(values, count, cells, first);
        }
      }
    });
    return result;
  }
};

}  // namespace

Compiler& interpreter() {
  static Interpreter instance;
  return instance;
}

}  // namespace gpublas::cpu
