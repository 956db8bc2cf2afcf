#include "backend/cuda/context.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "backend/cuda/policy.h"
#include "core/error.h"
#include "core/threads.h"

namespace gpublas::cuda {

namespace {

bool forced(const char* mode) {
  const char* modes = std::getenv("GPUBLAS_CUDA_FORCE");
  return modes != nullptr && std::strstr(modes, mode) != nullptr;
}

template <typename Owner, typename Create, typename SetStream>
auto started(Owner& library, Create create, SetStream set_stream, cudaStream_t stream) {
  if (!library) {
    library = make_owned<Owner>(create);
    check(set_stream(library.get(), stream));
  }
  return library.get();
}

}  // namespace

Context::Context(int device)
    : device_(device),
      fork_depth_(fork_depth()),
      portable_(forced("portable")),
      small_(forced("small")) {
  check(cudaSetDevice(device));
  check(cudaGetDeviceProperties(&properties_, device));
  if (small_) {
    const auto lower = [](auto& limit, auto most) { limit = std::min<Index>(limit, most); };
    lower(properties_.multiProcessorCount, kSmallCard.processors);
    lower(properties_.sharedMemPerBlockOptin, kSmallCard.shared_bytes);
    lower(properties_.totalGlobalMem, kSmallCard.memory_bytes);
  }
  stream_ = make_stream();
}

bool Context::inherited() const { return fork_depth() != fork_depth_; }

cudaStream_t Context::stream_ahead() const {
  if (inherited()) {
    fail(Fault::device,
         "An object on the GPU cannot be used in a forked process, such as one of `mclapply()`. "
         "Pass it R data, or use a PSOCK cluster.");
  }
  check(cudaSetDevice(device_));
  return stream_.get();
}

cudaStream_t Context::stream() const {
  cudaStream_t queue = stream_ahead();
  if (!deferred_.empty()) check(deferred_.launch(queue));
  return queue;
}

std::byte* Context::defer(const QueuedJob& job, Index bytes) {
  if (!deferred_.has_room(bytes) || inherited()) stream();
  return deferred_.add(job, bytes);
}

cublasHandle_t Context::blas() {
  return started(blas_, cublasCreate_v2, cublasSetStream_v2, stream());
}

cusolverDnHandle_t Context::solver() {
  return started(solver_, cusolverDnCreate, cusolverDnSetStream, stream());
}

cusparseHandle_t Context::sparse() {
  return started(sparse_, cusparseCreate, cusparseSetStream, stream());
}

}  // namespace gpublas::cuda
