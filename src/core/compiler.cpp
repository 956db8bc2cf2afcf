#include "core/compiler.h"

#include "core/error.h"

namespace gpublas {
namespace {

using Kind = Instruction::Kind;

const char* element_name(DataType type) { return is_real(type) ? type_name(type) : "int"; }

std::string literal(double x) {
  return join("same_bits<double>(", kernels::same_bits<std::uint64_t>(x), "ULL)");
}

std::string expression(const Instruction& step) {
  const auto [a, b, c] = step.inputs;
  switch (step.kind) {
    case Kind::operand:
      return join("convert<double>(in.x", step.code, ")");
    case Kind::constant:
      return literal(step.constant);
    case Kind::choose:
      return join("choose(v", a, ", v", b, ", v", c, ")");
    case Kind::whole:
      return join("convert<double>(convert<int>(v", a, "))");
    default:
      return join("apply(", step.kind == Kind::cheap ? "Cheap(" : "Costly(", step.code, "), v", a,
                  ", v", b, ")");
  }
}

}  // namespace

KernelSource fused_source(const FusedJob& job, const std::string& headers) {
  std::string fields;
  std::string loads;
  for (Index k = 0; k < length(job.operands); ++k) {
    const FusedOperand& operand = job.operands[k];
    const char* type = element_name(operand.values.type);
    const std::string place = operand.values.rows == job.count ? "i"
                              : operand.values.rows == 1       ? "0"
                                                               : join("i % at[", k, "].size");
    fields += join(type, " x", k, "; ");
    loads += operand.is_number() ? join("at[", k, "].number, ")
                                 : join("((const ", type, "*)at[", k, "].data)[", place, "], ");
  }
  std::string steps;
  for (Index k = 0; k < length(job.steps); ++k) {
    steps += join("    const double v", k, " = ", expression(job.steps[k]), ";\n");
  }
  const std::string total = job.reduction
                                ? join(", Cheap(", static_cast<int>(job.reduction->combine), "), ",
                                       literal(job.reduction->identity))
                                : "";
  const std::string text = join(
      "#include <gpublas/internal/fused.h>\n"
      "using namespace gpublas;\nusing namespace gpublas::kernels;\n"
      "struct Function {\n  struct Loaded { ",
      fields, "};\n  static __device__ Loaded load(const fused::Operand* at, Index i) { return {",
      loads, "}; }\n  static __device__ __forceinline__ double value(Loaded in) {\n", steps,
      "    return v", length(job.steps) - 1, ";\n  }\n};\nstruct Operands { fused::Operand at[",
      length(job.operands), "]; };\n__global__ void run(Operands operands, Index count, ",
      element_name(job.type), "* result) {\n  fused::", job.reduction ? "reduce" : "map",
      "<Function>(operands.at, count, result", total, ");\n}\n");
  return {text, "run", headers};
}

}  // namespace gpublas
