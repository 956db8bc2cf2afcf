// Compiles the simple kernels of kernels/catalogue.h for the device.
#include "backend/cuda/fold.cuh"
#include "backend/cuda/halves.cuh"
#include "backend/cuda/launch.cuh"
#include "backend/cuda/queued.h"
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

// A function of one argument by itself, without the registers that the others need.
template <Costly kFunction>
struct Alone {
  kernels::Cells x;
  kernels::Cells result;

  __device__ kernels::Cells::Raw load(Index i, Index) const { return x.fetch(i); }
  __device__ void store(Index i, Index, kernels::Cells::Raw raw) const {
    result.set(i, 0, kernels::apply(kFunction, x.value(raw), 0));
  }
};

template <Costly... kFunction>
bool launch_alone(const Context& context, Index rows, const kernels::Elementwise<Costly>& kernel) {
  return ((kernel.function == kFunction &&
           (launch_column(context, rows, Alone<kFunction>{kernel.x, kernel.result}), true)) ||
          ...);
}

// Only the functions that are quick enough to be bound by memory gain from a kernel of their own.
void launch_any(const Context& context, Index rows, Index cols,
                const kernels::Elementwise<Costly>& kernel) {
  const bool launched =
      cols == 1 &&
      launch_alone<Costly::exp, Costly::expm1, Costly::log, Costly::log1p, Costly::log2,
                   Costly::log10, Costly::cos, Costly::sin, Costly::tanh, Costly::logistic,
                   Costly::logit, Costly::bell, Costly::normal>(context, rows, kernel);
  if (!launched) launch(context, rows, cols, kernel);
}

template <typename Kernel>
void launch_any(const Context& context, Index rows, Index cols, const Kernel& kernel) {
  if constexpr (kernels::kInHalves<Kernel>) {
    launch_halves(context, rows, cols, kernel);
  } else {
    launch(context, rows, cols, kernel);
  }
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
