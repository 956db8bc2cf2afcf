#include <atomic>
#include <cstring>

#include "backend/cuda/policy.h"
#include "backend/cuda/tiny_transfer.h"

namespace gpublas::cuda {
namespace {

// Every element type is a whole number of words, and aligned as one.
using Word = unsigned;
constexpr Index kMailboxWords = kTinyDownloadBytes / kBytes<Word>;
constexpr int kMostPolls = 100000;  // some tens of microseconds

struct Parcel {
  Word words[kTinyUploadBytes / kBytes<Word>];
};

__global__ void unpack(const __grid_constant__ Parcel parcel, int count, Word* data) {
  for (int i = threadIdx.x; i < count; i += blockDim.x) data[i] = parcel.words[i];
}

__global__ void deliver(const Word* __restrict__ data, int count, Word* __restrict__ mailbox,
                        Word number) {
#pragma unroll 8
  for (int i = threadIdx.x; i < count; i += blockDim.x) mailbox[i] = data[i];
  __syncthreads();
  if (threadIdx.x == 0) {
    __threadfence_system();
    *static_cast<volatile Word*>(mailbox + kMailboxWords) = number;
  }
}

}  // namespace

TinyTransfers::TinyTransfers(Context& context)
    : context_(context), mailbox_(make_pinned(kTinyDownloadBytes + kBytes<Word>)) {
  static_cast<Word*>(mailbox_.get())[kMailboxWords] = deliveries_;
}

bool TinyTransfers::upload(const void* host, void* data, Index bytes) {
  if (bytes > kTinyUploadBytes) return false;
  Parcel parcel;
  std::memcpy(parcel.words, host, bytes);
  unpack<<<1, kBlockThreads, 0, context_.stream()>>>(parcel, bytes / kBytes<Word>,
                                                     static_cast<Word*>(data));
  check(cudaGetLastError());
  return true;
}

bool TinyTransfers::download(const void* data, void* host, Index bytes) {
  if (bytes > kTinyDownloadBytes) return false;
  cudaStream_t stream = context_.stream();
  auto* mailbox = static_cast<Word*>(mailbox_.get());
  deliver<<<1, kBlockThreads, 0, stream>>>(static_cast<const Word*>(data), bytes / kBytes<Word>,
                                           mailbox, ++deliveries_);
  check(cudaGetLastError());
  // After a short wait the driver takes over, which also reports a kernel that has failed.
  const volatile Word& delivered = mailbox[kMailboxWords];
  for (int poll = 0; poll < kMostPolls && delivered != deliveries_; ++poll) {
  }
  if (delivered != deliveries_) check(cudaStreamSynchronize(stream));
  std::atomic_thread_fence(std::memory_order_acquire);
  std::memcpy(host, mailbox, bytes);
  return true;
}

}  // namespace gpublas::cuda
