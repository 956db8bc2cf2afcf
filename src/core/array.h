// What an R handle stands for: a typed, shaped window on shared storage.
#pragma once

#include <memory>

#include "core/buffer.h"

namespace gpublas {

using Storage = Buffer<std::byte>;

constexpr bool is_real(DataType type) {
  return type == DataType::float64 || type == DataType::float32;
}

constexpr DataType real_type(DataType type) { return is_real(type) ? type : DataType::float64; }

constexpr Index element_bytes(DataType type) { return type == DataType::float64 ? 8 : 4; }

constexpr const char* type_name(DataType type) {
  constexpr std::array<const char*, 4> kNames{"double", "float", "integer", "logical"};
  return kNames[static_cast<int>(type) - 1];
}

// A vector is one column. The dimensions of an array after its first count as columns.
struct Array {
  std::shared_ptr<Storage> storage;
  DataType type = DataType::float64;
  int rank = 2;
  Index rows = 0;
  Index cols = 0;
  Index offset = 0;
  Index ld = 1;

  static Array allocate(Backend& backend, DataType type, int rank, Index rows, Index cols) {
    const Index bytes = checked_product(checked_product(rows, cols), element_bytes(type));
    return {std::make_shared<Storage>(backend, bytes),
            type,
            rank,
            rows,
            cols,
            0,
            std::max<Index>(rows, 1)};
  }

  static Array vector(Backend& backend, DataType type, Index size) {
    return allocate(backend, type, 1, size, 1);
  }

  Backend& backend() const { return storage->backend(); }
  Index size() const { return rows * cols; }
  bool contiguous() const { return cols <= 1 || rows == 0 || ld == rows; }

  std::byte* first_byte() const { return storage->data() + offset * element_bytes(type); }
  // Shares the storage.
  Array block(Index row, Index col, Index height, Index width) const {
    return {storage, type, 2, height, width, offset + row + col * ld, ld};
  }

  // Null without storage.
  template <typename T>
  T* data() const {
    return storage ? view<T>().data : nullptr;
  }

  template <typename T>
  MatrixView<T> view() const {
    return {reinterpret_cast<T*>(storage->data()) + offset, rows, cols, ld};
  }
};

// Calls action(T{}) with the C++ type that holds elements of `type`.
template <typename Action>
decltype(auto) with_element(DataType type, Action&& action) {
  if (type == DataType::float64) return action(double{});
  if (type == DataType::float32) return action(float{});
  return action(int{});
}

// The same for a real type.
template <typename Action>
decltype(auto) with_real(DataType type, Action&& action) {
  return type == DataType::float32 ? action(float{}) : action(double{});
}

}  // namespace gpublas
