// Read-only host columns, made visible to a back end. It holds either all of their rows, or one
// block at a time, which then arrives while the last one is worked on.
#pragma once

#include <array>
#include <map>
#include <utility>

#include "core/buffer.h"

namespace gpublas::gam {

struct Block {
  Index number;
  Index first;
  Index count;
};

class RowData {
 public:
  // It is streamed if `capacity`, the most rows to hold, is fewer than all of them.
  RowData(Backend& backend, Index rows, Index capacity)
      : backend_(&backend), rows_(rows), capacity_(capacity), held_{0, 0, capacity} {}

  bool is_streamed() const { return capacity_ < rows_; }
  Index capacity() const { return capacity_; }

  // The rows that are held, under a number that is new whenever they change.
  const Block& held() const { return held_; }
  void hold(const Block& block) {
    if (!is_streamed() || (block.first == held_.first && block.count == held_.count)) return;
    held_ = {held_.number + 1, block.first, block.count};
    backend_->next_stage();
  }

  // The held rows of a host matrix, which must outlive this object.
  template <typename T>
  MatrixView<const T> share(const T* host, Index columns = 1) {
    if (backend_->is_host()) return {host + held_.first, held_.count, columns, rows_};
    Copy& copy = copies_[{host, columns}][held_.number % 2];
    const bool fresh = copy.bytes.data() == nullptr;
    if (fresh) copy.bytes = {*backend_, capacity_ * columns * kBytes<T>};
    const MatrixView<T> view{reinterpret_cast<T*>(copy.bytes.data()), held_.count, columns,
                             capacity_};
    if (std::exchange(copy.number, held_.number) == held_.number) return view;
    // Queued work may still be using the memory of a fresh buffer.
    const auto upload = fresh ? &Backend::upload : &Backend::upload_ahead;
    for (Index j = 0; j < columns; ++j) {
      (backend_->*upload)(host + j * rows_ + held_.first, &view(0, j), held_.count * kBytes<T>);
    }
    return view;
  }

  // The block's rows of a column. Null stays null.
  template <typename T>
  const T* share(const T* host, const Block& block) {
    hold(block);
    return host == nullptr ? nullptr : share(host).data + (block.first - held_.first);
  }

 private:
  struct Copy {
    Buffer<std::byte> bytes;
    Index number = -1;
  };

  Backend* backend_;
  Index rows_;
  Index capacity_;
  Block held_;
  std::map<std::pair<const void*, Index>, std::array<Copy, 2>> copies_;
};

}  // namespace gpublas::gam
