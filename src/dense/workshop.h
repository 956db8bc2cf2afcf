// Where a factorisation is done: on its operands' back end, or on the host if they are small.
#pragma once

#include "dense/copy.h"

namespace gpublas::dense {

class Workshop {
 public:
  Workshop(Backend& home, Index elements)
      : home_(home), place_(elements <= home.tuning().host_elements ? home.host() : home) {}
  explicit Workshop(const Array& x) : Workshop(x.backend(), x.size()) {}

  Backend& backend() const { return place_; }

  // The values as doubles, to read or to overwrite.
  Array borrow(const Array& x) const {
    return &place_ == &home_ ? with_type(x, DataType::float64) : copy(x);
  }
  Array copy(const Array& x) const {
    if (&place_ == &home_) return clone(x, DataType::float64);
    Array work = Array::allocate(place_, DataType::float64, x.rank, x.rows, x.cols);
    download(x, work.view<double>().data, DataType::float64);
    return work;
  }

  // `fresh` holds doubles without gaps.
  Array deliver(const Array& fresh, DataType type) const {
    if (&place_ == &home_) return with_type(fresh, type);
    Array result = Array::allocate(home_, type, fresh.rank, fresh.rows, fresh.cols);
    upload(fresh.view<double>().data, DataType::float64, result);
    return result;
  }

 private:
  Backend& home_;
  Backend& place_;
};

}  // namespace gpublas::dense
