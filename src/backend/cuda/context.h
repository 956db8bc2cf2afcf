// One device's stream, library handles and limits. All work is queued on the one stream.
#pragma once

#include "backend/cuda/queue.h"
#include "backend/cuda/status.h"
#include "core/types.h"

namespace gpublas::cuda {

class Context {
 public:
  explicit Context(int device);

  int device() const { return device_; }
  const cudaDeviceProp& properties() const { return properties_; }
  // GPUBLAS_CUDA_FORCE lets tests take the paths of other cards and sizes on this one.
  bool portable() const { return portable_; }
  bool small() const { return small_; }
  bool inherited() const;  // through a fork, which leaves CUDA unusable

  // Each makes the device current and launches what was deferred. The libraries start at first use.
  cudaStream_t stream() const;
  cublasHandle_t blas();
  cusolverDnHandle_t solver();
  cusparseHandle_t sparse();

  // The stream, for a call that may overtake what was deferred.
  cudaStream_t stream_ahead() const;
  // See queued.h.
  std::byte* defer(const QueuedJob& job, Index bytes);
  bool has_deferred() const { return !deferred_.empty(); }

 private:
  int device_;
  int fork_depth_;
  bool portable_;
  bool small_;
  cudaDeviceProp properties_{};
  Stream stream_;
  mutable Queue deferred_;
  Owned<cublasHandle_t, cublasDestroy_v2> blas_;
  Owned<cusolverDnHandle_t, cusolverDnDestroy> solver_;
  Owned<cusparseHandle_t, cusparseDestroy> sparse_;
};

}  // namespace gpublas::cuda
