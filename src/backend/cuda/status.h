// Turns the statuses of CUDA's libraries into errors.
#pragma once

#include <cublas_v2.h>
#include <cuda_runtime_api.h>
#include <cusolverDn.h>
#include <cusparse.h>

#include <memory>
#include <type_traits>

namespace gpublas::cuda {

constexpr cudaDataType kReal = CUDA_R_64F;

void check(cudaError_t status);
void check(cublasStatus_t status);
void check(cusolverStatus_t status);
void check(cusparseStatus_t status);

template <auto kDestroy>
struct Destroy {
  template <typename Handle>
  void operator()(Handle handle) const {
    kDestroy(handle);
  }
};

template <typename Handle, auto kDestroy>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Destroy<kDestroy>>;

// Calls create(&handle, arguments...) and takes ownership of the handle.
template <typename Owner, typename Create, typename... Arguments>
Owner make_owned(Create create, Arguments... arguments) {
  typename Owner::pointer handle = nullptr;
  check(create(&handle, arguments...));
  return Owner(handle);
}

using Stream = Owned<cudaStream_t, cudaStreamDestroy>;
using Event = Owned<cudaEvent_t, cudaEventDestroy>;
using Pinned = Owned<void*, cudaFreeHost>;

// Host memory that kernels and the copy engines can reach.
inline Pinned make_pinned(std::size_t bytes) {
  void* data = nullptr;
  check(cudaHostAlloc(&data, bytes, cudaHostAllocMapped));
  return Pinned(data);
}

inline Stream make_stream() {
  return make_owned<Stream>(cudaStreamCreateWithFlags, cudaStreamNonBlocking);
}

inline Event make_event() {
  return make_owned<Event>(cudaEventCreateWithFlags, cudaEventDisableTiming);
}

}  // namespace gpublas::cuda
