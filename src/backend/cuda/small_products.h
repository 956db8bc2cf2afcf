// Matrix products so small that a launch costs more than their arithmetic. They wait here, and run
// in order in one launch before anything else is put on the stream.
#pragma once

#include <cuda_runtime_api.h>

#include <array>

#include "backend/cuda/policy.h"

namespace gpublas::cuda {

// c = alpha a b + beta c. Each operand is a pointer with its steps down and across.
struct SmallProduct {
  template <typename Void>
  struct Operand {
    Void* data;
    Index down;
    Index across;
  };

  Operand<const void> a;
  Operand<const void> b;
  Operand<void> c;
  double alpha;
  double beta;
  int rows;
  int cols;
  int depth;
  bool single;
};

struct SmallProducts {
  std::array<SmallProduct, kSmallProductBatch> jobs;
  int count = 0;

  cudaError_t launch(cudaStream_t stream);
};

}  // namespace gpublas::cuda
