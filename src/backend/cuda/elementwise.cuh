// The simple kernels that are bound by memory, as functions of a walk.
#pragma once

#include "backend/cuda/strip.cuh"
#include "kernels/elementwise.h"
#include "kernels/indexing.h"
#include "kernels/matrix.h"

namespace gpublas::cuda {

template <typename Kernel>
struct InHalves {
  Kernel kernel;

  template <typename Walk>
  __device__ void operator()(const Walk& walk) const {
    decltype(kernel.load(0, 0)) loaded[Walk::kLength];
    walk.visit([&](int k, Index i, Index j) { loaded[k] = kernel.load(i, j); });
    walk.visit([&](int k, Index i, Index j) { kernel.store(i, j, loaded[k]); });
  }
};

struct CheapStrips {
  kernels::Elementwise<kernels::Cheap> kernel;

  template <typename Walk>
  __device__ void operator()(const Walk& walk) const {
    Strip first(kernel.x, walk);
    Strip second(kernel.y, walk);
    auto x = first.values();
    const auto y = second.values();
    kernels::with_constant(kernel.function, [&](auto function) {
#pragma unroll
      for (int k = 0; k < Walk::kLength; ++k) x[k] = kernels::apply(function.value, x[k], y[k]);
    });
    store_strip(x, kernel.result, walk);
  }
};

// One function by itself, without the registers that the others need.
template <kernels::Costly kFunction>
struct CostlyStrips {
  kernels::Elementwise<kernels::Costly> kernel;

  template <typename Walk>
  __device__ void operator()(const Walk& walk) const {
    Strip first(kernel.x, walk);
    const auto y =
        Strip(kernels::is_binary(kFunction) ? kernel.y : kernels::Cells(), walk).values();
    auto x = first.values();
#pragma unroll
    for (int k = 0; k < Walk::kLength; ++k) x[k] = kernels::apply(kFunction, x[k], y[k]);
    store_strip(x, kernel.result, walk);
  }
};

template <typename Rule>
struct TernaryStrips {
  kernels::Ternary<Rule> kernel;

  template <typename Walk>
  __device__ void operator()(const Walk& walk) const {
    Strip first(kernel.x, walk);
    Strip second(kernel.y, walk);
    const auto z = Strip(kernel.z, walk).values();
    const auto y = second.values();
    auto x = first.values();
#pragma unroll
    for (int k = 0; k < Walk::kLength; ++k) x[k] = kernel.rule(x[k], y[k], z[k]);
    store_strip(x, kernel.result, walk);
  }
};

struct TriangleStrips {
  kernels::Triangle kernel;

  template <typename Walk>
  __device__ void operator()(const Walk& walk) const {
    auto x = Strip(kernel.x, walk).values();
    if (kernel.part != Part::whole) {
      walk.visit([&](int k, Index i, Index j) { x[k] = contains(kernel.part, i, j) ? x[k] : 0; });
    }
    store_strip(x, kernel.result, walk);
  }
};

}  // namespace gpublas::cuda
