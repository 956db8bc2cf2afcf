// Transfers of a few words, whose cost is all latency. An upload travels as a kernel's argument,
// and a download is written by a kernel to pinned memory that the host watches.
#pragma once

#include "backend/cuda/context.h"

namespace gpublas::cuda {

class TinyTransfers {
 public:
  explicit TinyTransfers(Context& context);

  // Both return false if the transfer is not tiny.
  bool upload(const void* host, void* data, Index bytes);
  bool download(const void* data, void* host, Index bytes);

 private:
  Context& context_;
  Pinned mailbox_;  // the words, then the number of the last delivery
  unsigned deliveries_ = 0;
};

}  // namespace gpublas::cuda
