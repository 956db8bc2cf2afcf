// Read-only host columns, made visible to a back end: uploaded once, or used where they lie.
#pragma once

#include <map>
#include <utility>

#include "core/buffer.h"

namespace gpublas::gam {

class RowData {
 public:
  explicit RowData(Backend& backend) : backend_(backend) {}

  // `host` must outlive this object. Null stays null.
  template <typename T>
  const T* share(const T* host, Index count) {
    if (host == nullptr || backend_.is_host()) return host;
    Buffer<std::byte>& copy = copies_[{host, count}];
    if (copy.data() == nullptr) {
      copy = {backend_, reinterpret_cast<const std::byte*>(host), count * kBytes<T>};
    }
    return reinterpret_cast<const T*>(copy.data());
  }

 private:
  Backend& backend_;
  std::map<std::pair<const void*, Index>, Buffer<std::byte>> copies_;
};

}  // namespace gpublas::gam
