// Compiles the simple kernels of kernels/catalogue.h for the device.
#include "backend/cuda/elementwise.cuh"
#include "backend/cuda/fold.cuh"
#include "backend/cuda/launch.cuh"
#include "backend/cuda/queued.h"
#include "backend/cuda/walk.cuh"
#include "kernels/catalogue.h"

namespace gpublas::cuda {
namespace {

using kernels::Costly;

struct AddSums {
  GPUBLAS_HD Sums operator()(Sums a, const Sums& b) const {
    for (std::size_t k = 0; k < a.size(); ++k) a[k] += b[k];
    return a;
  }
};

template <typename Kernel>
void launch_any(const Context& context, Index rows, Index cols, const Kernel& kernel) {
  if constexpr (kernels::InTwoHalves<Kernel>) {
    launch_walks<kShortWalk>(context, rows, cols, InHalves<Kernel>{kernel});
  } else {
    launch(context, rows, cols, kernel);
  }
}

void launch_any(const Context& context, Index rows, Index cols,
                const kernels::Elementwise<kernels::Cheap>& kernel) {
  if (!is_regular(kernel.x) || !is_regular(kernel.y)) return launch(context, rows, cols, kernel);
  launch_walks<kLongWalk>(context, rows, cols, CheapStrips{kernel});
}

template <Costly... kFunction>
bool launch_among(const Context& context, Index rows, Index cols,
                  const kernels::Elementwise<Costly>& kernel) {
  return (
      (kernel.function == kFunction &&
       (launch_walks<kShortWalk>(context, rows, cols, CostlyStrips<kFunction>{kernel}), true)) ||
      ...);
}

// Only the functions that are quick enough to be bound by memory gain from a kernel of their own.
void launch_any(const Context& context, Index rows, Index cols,
                const kernels::Elementwise<Costly>& kernel) {
  const bool launched =
      is_regular(kernel.x) && is_regular(kernel.y) &&
      launch_among<Costly::modulo, Costly::round, Costly::exp, Costly::expm1, Costly::log,
                   Costly::log1p, Costly::log2, Costly::log10, Costly::cos, Costly::sin,
                   Costly::tanh, Costly::logistic, Costly::logit, Costly::bell, Costly::normal>(
          context, rows, cols, kernel);
  if (!launched) launch(context, rows, cols, kernel);
}

template <typename Rule>
void launch_any(const Context& context, Index rows, Index cols,
                const kernels::Ternary<Rule>& kernel) {
  if (!is_regular(kernel.x) || !is_regular(kernel.y) || !is_regular(kernel.z)) {
    return launch(context, rows, cols, kernel);
  }
  launch_walks<kShortWalk>(context, rows, cols, TernaryStrips<Rule>{kernel});
}

void launch_any(const Context& context, Index rows, Index cols, const kernels::Triangle& kernel) {
  launch_walks<kLongWalk>(context, rows, cols, TriangleStrips{kernel});
}

}  // namespace

void CudaBackend::for_each(Index rows, Index cols, const MapKernel& kernel) {
  if (rows * cols == 0) return;
  const auto start = [&](const auto& body) {
    if constexpr (Queued::position<std::decay_t<decltype(body)>>() >= 0) {
      if (rows * cols <= kQueuedItems && !context_.portable())
        return void(enqueue(context_, rows, cols, body));
    }
    launch_any(context_, rows, cols, body);
  };
  std::visit(start, kernel.any);
}

Sums CudaBackend::reduce(Index count, const SumKernel& kernel) {
  return std::visit([&](const auto& body) { return fold(*this, count, body, Sums{}, AddSums{}); },
                    kernel.any);
}

}  // namespace gpublas::cuda
