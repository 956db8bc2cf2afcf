// The elements of a walk, in registers. Their type is looked at once for all of them: doing that
// for each would take longer than moving it.
#pragma once

#include <array>

#include "kernels/cells.h"

namespace gpublas::cuda {

// Whether a strip can hold these: a constant, or stored elements that are not recycled.
inline bool is_regular(const kernels::Cells& x) {
  return x.data == nullptr ? x.down == 0 : x.period == 0;
}

// Making one starts its loads, and only values() waits for them.
template <typename Walk>
class Strip {
 public:
  using Values = std::array<double, Walk::kLength>;

  __device__ Strip(const kernels::Cells& x, const Walk& walk) : type_(x.type) {
    if (x.data == nullptr) {
#pragma unroll
      for (double& value : wide_) value = x.constant;
    } else if (type_ == DataType::float64) {
      load(x, walk, wide_);
    } else {
      load(x, walk, narrow_);
    }
  }

  __device__ Values values() {
    if (type_ == DataType::float32) {
      widen<float>();
    } else if (type_ != DataType::float64) {
      widen<int>();
    }
    return wide_;
  }

 private:
  template <typename T>
  static __device__ void load(const kernels::Cells& x, const Walk& walk,
                              std::array<T, Walk::kLength>& all) {
    walk.visit(static_cast<const T*>(x.data), x.down, x.across,
               [&](int k, const T* element) { all[k] = *element; });
  }

  template <typename T>
  __device__ void widen() {
#pragma unroll
    for (int k = 0; k < Walk::kLength; ++k) {
      wide_[k] = kernels::convert<double>(kernels::same_bits<T>(narrow_[k]));
    }
  }

  // Those beyond the walk's reach are worked on, but never loaded or stored.
  DataType type_;
  Values wide_;
  std::array<int, Walk::kLength> narrow_;
};

template <typename Walk>
__device__ void store_strip(const typename Strip<Walk>::Values& values,
                            const kernels::Cells& result, const Walk& walk) {
  result.typed([&](auto* elements) {
    walk.visit(elements, result.down, result.across,
               [&](int k, auto* element) { kernels::assign(*element, values[k]); });
  });
}

}  // namespace gpublas::cuda
