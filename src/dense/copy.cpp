#include "dense/copy.h"

#include "core/error.h"
#include "kernels/catalogue.h"

namespace gpublas::dense {
namespace {

bool same_elements(DataType a, DataType b) { return a == b || (!is_real(a) && !is_real(b)); }

// Calls step(part, staged, first) for consecutive parts of a contiguous x, where `staged` is work
// space of the host's type. A conversion so needs no second copy of the whole array.
template <typename Step>
void in_stages(const Array& x, DataType host_type, Step step) {
  const Index most = std::min(x.size(), x.backend().work_bytes() / element_bytes(host_type));
  const Array space = Array::allocate(x.backend(), host_type, 1, most, 1);
  for (Index first = 0; first < x.size(); first += most) {
    const Index count = std::min(most, x.size() - first);
    step(Array{x.storage, x.type, 1, count, 1, x.offset + first, count},
         Array{space.storage, host_type, 1, count, 1, 0, count}, first * element_bytes(host_type));
  }
}

}  // namespace

void copy(const Array& from, const Array& to) {
  const bool flat = from.contiguous() && to.contiguous();
  with_element(from.type, [&](auto source) {
    with_element(to.type, [&](auto target) {
      using From = decltype(source);
      using To = decltype(target);
      if constexpr (std::is_same_v<To, int> && !std::is_same_v<From, int>) {
        fail(Fault::argument, "Real values cannot be stored as integers.");
      } else {
        to.backend().for_each(flat ? to.size() : to.rows, flat ? 1 : to.cols,
                              kernels::Copy<From, To>{from.view<From>(), to.view<To>()});
      }
    });
  });
}

void clear(const Array& x) {
  with_element(x.type, [&](auto zero) {
    x.backend().for_each(x.rows, x.cols,
                         kernels::Fill<decltype(zero)>{x.view<decltype(zero)>(), zero});
  });
}

Array zero_vector(Backend& backend, DataType type, Index size) {
  Array x = Array::vector(backend, type, size);
  clear(x);
  return x;
}

Array clone(const Array& x, DataType type) {
  Array result = Array::allocate(x.backend(), type, x.rank, x.rows, x.cols);
  copy(x, result);
  return result;
}

Array with_type(Array x, DataType type) { return x.type == type ? std::move(x) : clone(x, type); }

void upload(const void* host, DataType host_type, const Array& x) {
  if (same_elements(host_type, x.type)) {
    return x.backend().upload(host, x.first_byte(), x.size() * element_bytes(x.type));
  }
  in_stages(x, host_type, [&](const Array& part, const Array& staged, Index first) {
    upload(static_cast<const std::byte*>(host) + first, host_type, staged);
    copy(staged, part);
  });
}

void download(const Array& x, void* host, DataType host_type) {
  if (!x.contiguous()) return download(clone(x, x.type), host, host_type);
  if (same_elements(host_type, x.type)) {
    return x.backend().download(x.first_byte(), host, x.size() * element_bytes(x.type));
  }
  in_stages(x, host_type, [&](const Array& part, const Array& staged, Index first) {
    copy(part, staged);
    download(staged, static_cast<std::byte*>(host) + first, host_type);
  });
}

std::vector<double> values_of(const Array& x) {
  std::vector<double> values(x.size());
  download(x, values.data(), DataType::float64);
  return values;
}

double value_at(const Array& x, Index row) { return values_of(x.block(row, 0, 1, 1))[0]; }

void copy(Backend& backend, MatrixView<const double> from, MatrixView<double> to) {
  backend.for_each(from.rows, from.cols, kernels::Copy<double, double>{from, to});
}

void set_all(Backend& backend, MatrixView<double> x, double value) {
  backend.for_each(x.rows, x.cols, kernels::Fill<double>{x, value});
}

void set_all(const Buffer<double>& x, double value) {
  set_all(x.backend(), {x.data(), x.size(), 1, x.size()}, value);
}

Matrix<double> zeros(Backend& backend, Index rows, Index cols) {
  Matrix<double> x(backend, rows, cols);
  set_all(backend, x.view(), 0);
  return x;
}

HostMatrix to_host(Backend& backend, MatrixView<const double> x) {
  const Matrix<double> packed(backend, x.rows, x.cols);
  copy(backend, x, packed.view());
  return packed.to_host();
}

std::vector<double> to_host(Backend& backend, VectorView<const double> x) {
  return to_host(backend, as_row(x)).values;
}

}  // namespace gpublas::dense
