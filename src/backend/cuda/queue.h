// Work so small that a launch costs more than doing it. It waits here, and one block runs it in
// order before anything else is put on the stream.
#pragma once

#include <cuda_runtime_api.h>

#include <array>

#include "backend/cuda/policy.h"

namespace gpublas::cuda {

// Stands before each kernel in the queue.
struct QueuedJob {
  int kind;   // the kernel's position in the list of queued.h
  int bytes;  // up to the next job
  int rows;
  int cols;
  int team;
  int unused;
};

class Queue {
 public:
  bool empty() const { return used_ == 0; }
  bool has_room(Index bytes) const { return used_ + size_of(bytes) <= kQueueBytes; }

  // Returns the place for the job's kernel, of this many bytes.
  std::byte* add(QueuedJob job, Index bytes);
  cudaError_t launch(cudaStream_t stream);

 private:
  static Index size_of(Index bytes) {
    return kBytes<QueuedJob> + ceil_div(bytes, kBytes<double>) * kBytes<double>;
  }

  alignas(double) std::array<std::byte, kQueueBytes> jobs_{};
  int used_ = 0;
};

}  // namespace gpublas::cuda
