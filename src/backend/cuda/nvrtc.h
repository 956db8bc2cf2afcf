// Compiles CUDA C++ at run time. None of this needs a GPU.
#pragma once

#include "core/compiler.h"

namespace gpublas::cuda {

struct Compiled {
  std::string image;  // machine code, or PTX for a card that is newer than NVRTC
  std::string symbol;
  std::vector<int> parameters;  // the codes of gpublas/internal/signature.h
};

// `capability` is 90 for sm_90. Without `contracts`, a * b + c is rounded twice, as in R.
// The result is kept until the process ends.
const Compiled& compile(const KernelSource& source, int capability, bool contracts);

}  // namespace gpublas::cuda
