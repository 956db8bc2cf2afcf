// Owners of back-end memory. Contents start undefined.
#pragma once

#include <algorithm>
#include <memory>
#include <vector>

#include "core/backend.h"

namespace gpublas {

template <typename T>
class Buffer {
 public:
  Buffer() = default;
  Buffer(Backend& backend, Index size) : backend_(&backend), size_(size) {
    const Index bytes = checked_product(size, kBytes<T>);
    data_ = {static_cast<T*>(backend.memory().allocate(bytes)), {&backend.memory(), bytes}};
  }
  Buffer(Backend& backend, const T* host, Index size) : Buffer(backend, size) {
    backend.upload(host, data(), size * kBytes<T>);
  }
  Buffer(Backend& backend, const std::vector<T>& host)
      : Buffer(backend, host.data(), length(host)) {}

  Backend& backend() const { return *backend_; }
  T* data() const { return data_.get(); }
  Index size() const { return size_; }
  VectorView<T> view() const { return {data(), size_, 1}; }

  std::vector<T> to_host() const {
    std::vector<T> host(size_);
    backend_->download(data(), host.data(), size_ * kBytes<T>);
    return host;
  }

 private:
  struct Release {
    Memory* memory;
    Index bytes;
    void operator()(T* data) const { memory->release(data, bytes); }
  };

  Backend* backend_ = nullptr;
  Index size_ = 0;
  std::unique_ptr<T, Release> data_{nullptr, Release{nullptr, 0}};
};

// Host values where a back end can read them: as they lie, or else uploaded to `copy`.
template <typename T>
const T* visible(Backend& backend, const T* host, Index size, Buffer<T>& copy) {
  if (backend.is_host()) return host;
  copy = {backend, host, size};
  return copy.data();
}

// A column-major matrix in host memory, for small algebra. It starts as zeros.
struct HostMatrix {
  Index rows = 0;
  Index cols = 0;
  std::vector<double> values;

  HostMatrix() = default;
  HostMatrix(Index height, Index width) : rows(height), cols(width), values(height * width) {}

  double& operator()(Index i, Index j) { return values[i + j * rows]; }
  double operator()(Index i, Index j) const { return values[i + j * rows]; }
  bool empty() const { return values.empty(); }
};

template <typename T>
class Matrix {
 public:
  Matrix() = default;
  Matrix(Backend& backend, Index rows, Index cols)
      : rows_(rows), cols_(cols), buffer_(backend, checked_product(rows, cols)) {}
  Matrix(Backend& backend, const HostMatrix& host)
      : rows_(host.rows), cols_(host.cols), buffer_(backend, host.values) {}
  Matrix(Backend& backend, const std::vector<T>& column)
      : rows_(length(column)), cols_(1), buffer_(backend, column) {}

  Backend& backend() const { return buffer_.backend(); }
  Index rows() const { return rows_; }
  Index cols() const { return cols_; }
  MatrixView<T> view() const { return {buffer_.data(), rows_, cols_, std::max<Index>(rows_, 1)}; }

  HostMatrix to_host() const {
    HostMatrix host;
    host.rows = rows_;
    host.cols = cols_;
    host.values = buffer_.to_host();
    return host;
  }

 private:
  Index rows_ = 0;
  Index cols_ = 0;
  Buffer<T> buffer_;
};

}  // namespace gpublas
