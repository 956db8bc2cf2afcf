#include "backend/cuda/transfer.h"

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <cstring>

#include "backend/cuda/policy.h"
#include "backend/cuda/queued.h"
#include "core/threads.h"

namespace gpublas::cuda {
namespace {

struct Chunk {
  Index first = 0;
  Index bytes = 0;  // not positive when none is left
};

}  // namespace

// Hands out chunks that are aligned in host memory, so that no two threads fault on one page.
class Transfers::Chunks {
 public:
  Chunks(const void* host, Index bytes, Index size)
      : bytes_(bytes),
        size_(size),
        next_(-static_cast<Index>(reinterpret_cast<std::uintptr_t>(host) % size)) {}

  Chunk take() {
    const Index start = next_.fetch_add(size_);
    const Index first = std::max<Index>(start, 0);
    return {first, std::min(start + size_, bytes_) - first};
  }

 private:
  Index bytes_;
  Index size_;
  std::atomic<Index> next_;
};

Transfers::Lane::Lane()
    : stream(make_stream()),
      pinned(make_pinned(2 * kChunkBytes)),
      copied{make_event(), make_event()} {}

char* Transfers::Lane::buffer(int half) const {
  return static_cast<char*>(pinned.get()) + half * kChunkBytes;
}

const Event& Transfers::queued_work() {
  check(cudaEventRecord(ready_.get(), context_.stream()));
  return ready_;
}

void Transfers::next_stage() {
  std::swap(this_stage_, last_stage_);
  check(cudaEventRecord(this_stage_.get(), context_.stream()));
}

// The lanes start after the event, and later work waits for them.
void Transfers::in_lanes(const Event& after, const void* host, Index bytes,
                         const std::function<void(Lane&, Chunks&)>& work) {
  cudaStream_t stream = context_.stream();
  const auto count = std::min<Index>({kMostLanes, thread_count(), bytes / kSmallestChunkBytes});
  while (length(lanes_) < count) lanes_.emplace_back();
  Index size = kChunkBytes;
  while (size > kSmallestChunkBytes && 2 * count * size > bytes) size /= 2;
  Chunks chunks(host, bytes, size);

  parallel_tasks(count, [&](Index i) {
    check(cudaSetDevice(context_.device()));
    check(cudaStreamWaitEvent(lanes_[i].stream.get(), after.get(), 0));
    work(lanes_[i], chunks);
    for (const Event& copied : lanes_[i].copied) {
      check(cudaStreamWaitEvent(stream, copied.get(), 0));
    }
  });
}

void Transfers::upload(const void* host, void* data, Index bytes) {
  if (bytes <= kQueuedUploadBytes) {
    const SmallUpload job{static_cast<int*>(data)};
    std::memcpy(enqueue(context_, bytes / kBytes<int>, 1, job, 1, bytes), host, bytes);
    return;
  }
  if (bytes < kStagedThresholdBytes) {
    check(cudaMemcpyAsync(data, host, bytes, cudaMemcpyHostToDevice, context_.stream()));
    return;
  }
  upload_in_lanes(queued_work(), host, data, bytes);
}

void Transfers::upload_ahead(const void* host, void* data, Index bytes) {
  if (bytes < kSmallestChunkBytes) return upload(host, data, bytes);
  upload_in_lanes(last_stage_, host, data, bytes);
}

void Transfers::upload_in_lanes(const Event& after, const void* host, void* data, Index bytes) {
  in_lanes(after, host, bytes, [&](Lane& lane, Chunks& chunks) {
    int half = 0;
    for (Chunk chunk = chunks.take(); chunk.bytes > 0; chunk = chunks.take(), half = 1 - half) {
      check(cudaEventSynchronize(lane.copied[half].get()));
      std::memcpy(lane.buffer(half), static_cast<const char*>(host) + chunk.first, chunk.bytes);
      check(cudaMemcpyAsync(static_cast<char*>(data) + chunk.first, lane.buffer(half), chunk.bytes,
                            cudaMemcpyHostToDevice, lane.stream.get()));
      check(cudaEventRecord(lane.copied[half].get(), lane.stream.get()));
    }
  });
}

// Each word has arrived once it differs from the blank that was put there. If that takes long, or
// the data hold a blank, the driver says when.
void Transfers::watch_download(const void* data, void* host, Index bytes) {
  constexpr int kBlank = -0x3F0012;
  auto* words = static_cast<int*>(mailbox_.get());
  const Index count = bytes / kBytes<int>;
  context_.stream_ahead();  // a forked process must not touch the mailbox
  std::fill_n(words, count, kBlank);
  // The copy engine is quicker than a launch, unless a launch is due anyway.
  if (context_.has_deferred()) {
    const MatrixView<const int> source{static_cast<const int*>(data), count, 1, count};
    enqueue(context_, count, 1, kernels::Copy<int, int>{source, {words, count, 1, count}});
  } else {
    check(cudaMemcpyAsync(words, data, bytes, cudaMemcpyDeviceToHost, context_.stream()));
  }
  cudaStream_t stream = context_.stream();
  const volatile int* watched = words;
  Index arrived = 0;
  for (int polls = 0; arrived < count && polls < kMostPolls;) {
    if (watched[arrived] == kBlank) {
      ++polls;
    } else {
      ++arrived;
    }
  }
  if (arrived < count) check(cudaStreamSynchronize(stream));
  std::atomic_thread_fence(std::memory_order_acquire);
  std::memcpy(host, words, bytes);
}

void Transfers::download(const void* data, void* host, Index bytes) {
  if (bytes <= kWatchedBytes) return watch_download(data, host, bytes);
  if (bytes < kStagedThresholdBytes) {
    cudaStream_t stream = context_.stream();
    check(cudaMemcpyAsync(host, data, bytes, cudaMemcpyDeviceToHost, stream));
    check(cudaStreamSynchronize(stream));
    return;
  }
  in_lanes(queued_work(), host, bytes, [&](Lane& lane, Chunks& chunks) {
    const auto request = [&](int half) {
      const Chunk chunk = chunks.take();
      if (chunk.bytes <= 0) return chunk;
      check(cudaMemcpyAsync(lane.buffer(half), static_cast<const char*>(data) + chunk.first,
                            chunk.bytes, cudaMemcpyDeviceToHost, lane.stream.get()));
      check(cudaEventRecord(lane.copied[half].get(), lane.stream.get()));
      return chunk;
    };
    int half = 0;
    for (Chunk chunk = request(half); chunk.bytes > 0; half = 1 - half) {
      const Chunk following = request(1 - half);
      check(cudaEventSynchronize(lane.copied[half].get()));
      std::memcpy(static_cast<char*>(host) + chunk.first, lane.buffer(half), chunk.bytes);
      chunk = following;
    }
  });
}

}  // namespace gpublas::cuda
