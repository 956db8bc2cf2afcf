#include "backend/cuda/backend.h"

#include "backend/cpu/backend.h"
#include "backend/cuda/policy.h"
#include "core/error.h"

namespace gpublas::cuda {

CudaBackend::CudaBackend(int device) : context_(device) {}

std::string CudaBackend::place() const { return join("cuda:", context_.device() + 1); }

Backend& CudaBackend::host() { return cpu::backend(); }

Tuning CudaBackend::tuning() const {
  return {context_.small() ? kSmallCard.tile_bytes : kTileBytes,
          kWarp,
          kNarrowestSyrk,
          kLeastShare,
          context_.portable() ? 0 : kHostElements,
          kLargestBatched,
          kLongestPiece};
}

void CudaBackend::upload(const void* host, void* data, Index bytes) {
  if (bytes > 0) transfers_.upload(host, data, bytes);
}

void CudaBackend::download(const void* data, void* host, Index bytes) {
  if (bytes > 0) transfers_.download(data, host, bytes);
}

void CudaBackend::synchronize() { check(cudaStreamSynchronize(context_.stream())); }

}  // namespace gpublas::cuda
