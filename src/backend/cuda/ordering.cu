#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_scan.cuh>

#include "backend/cuda/launch.cuh"
#include "backend/cuda/ordering.h"
#include "kernels/sparse.h"

namespace gpublas::cuda {
namespace {

struct JointCell {
  const int* major;
  const int* minor;
  int minor_cells;
  unsigned* keys;
  int* rows;

  __device__ void operator()(Index i, Index) const {
    keys[i] = major[i] * minor_cells + (minor == nullptr ? 0 : minor[i]);
    rows[i] = static_cast<int>(i);
  }
};

struct MarkNewSlot {
  const unsigned* keys;
  int span;
  int* marks;

  __device__ void operator()(Index i, Index) const {
    marks[i] = i > 0 && (static_cast<int>(i) % span == 0 || keys[i] != keys[i - 1]);
  }
};

struct FindFirstSlot {
  const unsigned* keys;
  const int* slots;
  int count;
  int* first_slots;

  __device__ void operator()(Index key, Index) const {
    const Index low = kernels::first_at_least(keys, 0, count, static_cast<unsigned>(key));
    first_slots[key] = low < count ? slots[low] : slots[count - 1] + 1;
  }
};

// CUB's algorithms are called twice: first to learn how much work space they need.
template <typename Algorithm>
void with_work_space(Backend& backend, Algorithm algorithm) {
  std::size_t bytes = 0;
  check(algorithm(nullptr, bytes));
  const Buffer<char> work(backend, static_cast<Index>(bytes));
  check(algorithm(work.data(), bytes));
}

}  // namespace

Ordering order_rows(CudaBackend& backend, Index count, const int* major, Index major_cells,
                    const int* minor, Index minor_cells) {
  const Context& context = backend.context();
  const Index cells = major_cells * minor_cells;
  const Index spans = context.properties().multiProcessorCount * kSpansPerProcessor;
  const Index span = kWarp * ceil_div(count, spans * kWarp);
  Ordering ordering{span, std::min(count, cells + ceil_div(count, span)),
                    Buffer<int>(backend, count), Buffer<int>(backend, count),
                    Buffer<int>(backend, cells + 1)};

  const int n = static_cast<int>(count);
  const Buffer<unsigned> keys(backend, count);
  const Buffer<unsigned> sorted(backend, count);
  const Buffer<int> scratch(backend, count);
  launch(context, count, 1,
         JointCell{major, minor, static_cast<int>(minor_cells), keys.data(), scratch.data()});
  int bits = 1;
  while ((Index{1} << bits) < cells) ++bits;
  with_work_space(backend, [&](void* work, std::size_t& bytes) {
    return cub::DeviceRadixSort::SortPairs(work, bytes, keys.data(), sorted.data(), scratch.data(),
                                           ordering.rows.data(), n, 0, bits, context.stream());
  });

  launch(context, count, 1, MarkNewSlot{sorted.data(), static_cast<int>(span), scratch.data()});
  with_work_space(backend, [&](void* work, std::size_t& bytes) {
    return cub::DeviceScan::InclusiveSum(work, bytes, scratch.data(), ordering.slots.data(), n,
                                         context.stream());
  });
  launch(context, cells + 1, 1,
         FindFirstSlot{sorted.data(), ordering.slots.data(), n, ordering.first_slots.data()});
  return ordering;
}

}  // namespace gpublas::cuda
