// Compiles the kernels of kernels/catalogue.h for the device.
#include "backend/cuda/fold.cuh"
#include "backend/cuda/launch.cuh"
#include "kernels/catalogue.h"

namespace gpublas::cuda {
namespace {

struct AddSums {
  GPUBLAS_HD Sums operator()(Sums a, const Sums& b) const {
    for (std::size_t k = 0; k < a.size(); ++k) a[k] += b[k];
    return a;
  }
};

}  // namespace

void CudaBackend::for_each(Index rows, Index cols, const MapKernel& kernel) {
  std::visit([&](const auto& body) { launch(context_, rows, cols, body); }, kernel.any);
}

Sums CudaBackend::reduce(Index count, const SumKernel& kernel) {
  return std::visit([&](const auto& body) { return fold(*this, count, body, Sums{}, AddSums{}); },
                    kernel.any);
}

}  // namespace gpublas::cuda
