#include <utility>

#include "backend/cuda/lanes.cuh"
#include "backend/cuda/queued.h"

namespace gpublas::cuda {
namespace {

template <typename Kernel>
__device__ void run_job(const QueuedJob& job) {
  const Kernel& kernel = *reinterpret_cast<const Kernel*>(&job + 1);
  const Lanes team(job.team, nullptr);
  const unsigned rows = job.rows;
  const unsigned count = rows * job.cols;
#pragma unroll 1
  for (unsigned k = team.number(); k < count; k += kQueueThreads / job.team) {
    if constexpr (std::is_invocable_v<Kernel, Lanes, Index, Index, Index>) {
      kernel(team, k % rows, k % rows + 1, k / rows);
    } else {
      kernels::run(kernel, k % rows, k / rows);
    }
  }
}

template <typename... Kernel>
__device__ void run_job(const QueuedJob& job, KernelList<Kernel...>) {
  int kind = 0;
  ((job.kind == kind++ ? run_job<Kernel>(job) : void()), ...);
}

struct Jobs {
  double words[kQueueBytes / sizeof(double)];
};

__global__ void __launch_bounds__(kQueueThreads)
    run_in_order(const __grid_constant__ Jobs given, int bytes) {
  __shared__ Jobs jobs;
  for (int k = threadIdx.x; k < bytes / kBytes<double>; k += kQueueThreads) {
    jobs.words[k] = given.words[k];
  }
  for (int place = 0; place < bytes;) {
    __syncthreads();  // a job may read what the one before it wrote
    const auto& job = reinterpret_cast<const QueuedJob&>(jobs.words[place / sizeof(double)]);
    run_job(job, Queued());
    place += job.bytes;
  }
}

}  // namespace

std::byte* Queue::add(QueuedJob job, Index bytes) {
  std::byte* place = jobs_.data() + used_;
  used_ += job.bytes = static_cast<int>(size_of(bytes));
  std::memcpy(place, &job, sizeof job);
  return place + sizeof job;
}

cudaError_t Queue::launch(cudaStream_t stream) {
  int bytes = std::exchange(used_, 0);
  std::array<void*, 2> arguments{jobs_.data(), &bytes};
  return cudaLaunchKernel(reinterpret_cast<const void*>(run_in_order), 1, kQueueThreads,
                          arguments.data(), 0, stream);
}

}  // namespace gpublas::cuda
