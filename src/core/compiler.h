// Code that arrives at run time: translated R functions, and users' CUDA kernels.
#pragma once

#include <gpublas/internal/functions.h>

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "core/array.h"

namespace gpublas {

// Its value is a double. `inputs` are the positions of earlier steps.
struct Instruction {
  // `whole` makes NA of what no integer holds.
  enum class Kind { operand, constant, cheap, costly, choose, whole };

  Kind kind;
  int code;  // the number of the operand or function
  std::array<int, 3> inputs;
  double constant;
};

// A number, or else a vector without gaps, which is recycled.
struct FusedOperand {
  Array values;
  double number = 0;

  bool is_number() const { return values.storage == nullptr; }
};

struct Reduction {
  kernels::Cheap combine;
  double identity;
};

// Evaluates the last step for each of `count` elements, of which there is at least one.
struct FusedJob {
  std::vector<Instruction> steps;
  std::vector<FusedOperand> operands;
  Index count = 0;
  DataType type = DataType::float64;  // of the result: double for a reduction
  std::optional<Reduction> reduction;
};

struct KernelSource {
  std::string text;
  std::string name;
  std::string headers;  // the folder that holds gpublas/
};

struct Launch {
  std::array<Index, 3> grid;
  std::array<Index, 3> block;
  Index shared_bytes;
  std::vector<void*> arguments;  // the address of each
};

class Compiler {
 public:
  virtual ~Compiler() = default;

  // A vector of the values; or, for a reduction, of totals that are still to be combined.
  virtual Array run(const FusedJob& job, const std::string& headers) = 0;

  // These only on a GPU. A capability is 90 for sm_90, and a stream is a cudaStream_t.
  virtual int capability() { return 0; }
  virtual void launch(const KernelSource& /*source*/, const Launch& /*shape*/) {}
  virtual void* stream() { return nullptr; }
};

// The kernel takes an array of fused::Operand, the count, and the result. Only numbers enter it.
KernelSource fused_source(const FusedJob& job, const std::string& headers);

}  // namespace gpublas
