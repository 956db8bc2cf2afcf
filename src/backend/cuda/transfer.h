// Copies between pageable host memory and the device. One thread cannot keep the link busy, so
// large copies go through several lanes, each with a thread, a stream and two pinned buffers.
#pragma once

#include <array>
#include <functional>
#include <vector>

#include "backend/cuda/context.h"

namespace gpublas::cuda {

class Transfers {
 public:
  explicit Transfers(Context& context) : context_(context), mailbox_(make_pinned(kWatchedBytes)) {}

  // The bytes are whole words of 4. The host memory may be reused on return from either.
  void upload(const void* host, void* data, Index bytes);
  void download(const void* data, void* host, Index bytes);

  // See core/backend.h.
  void next_stage();
  void upload_ahead(const void* host, void* data, Index bytes);

 private:
  struct Lane {
    Lane();
    char* buffer(int half) const;

    Stream stream;
    Pinned pinned;
    std::array<Event, 2> copied;
  };
  class Chunks;

  void watch_download(const void* data, void* host, Index bytes);
  const Event& queued_work();
  void upload_in_lanes(const Event& after, const void* host, void* data, Index bytes);
  void in_lanes(const Event& after, const void* host, Index bytes,
                const std::function<void(Lane&, Chunks&)>& work);

  Context& context_;
  Pinned mailbox_;
  Event ready_ = make_event();
  Event this_stage_ = make_event();  // when it began
  Event last_stage_ = make_event();
  std::vector<Lane> lanes_;
};

}  // namespace gpublas::cuda
