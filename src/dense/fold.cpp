#include "dense/fold.h"

#include "dense/cells.h"
#include "kernels/catalogue.h"

namespace gpublas::dense {
namespace {

using kernels::Total;

// Elements for one thread. The partial totals then add little to what is read.
constexpr Index kSpan = 64;

Array doubles(Backend& backend, Index count) {
  return Array::allocate(backend, DataType::float64, 1, count, 1);
}

}  // namespace

Array fold(Total total, const Array& x, Trans trans, bool skips_missing) {
  Backend& backend = x.backend();
  const bool across = trans == Trans::yes;
  const Index length = across ? x.cols : x.rows;
  const Index lines = across ? x.rows : x.cols;
  // Neighbouring threads read neighbouring elements: of other lines, or else of their own.
  const Index team = across ? 1 : std::clamp<Index>(length / 4, 1, backend.tuning().team);
  const Index count = team * std::max<Index>(ceil_div(length, kSpan * team), 1);
  const Array parts = Array::allocate(backend, DataType::float64, 2, across ? lines : count,
                                      across ? count : lines);
  const auto oriented = [&](const Array& a) {
    return across ? cells_of(a).transposed() : cells_of(a);
  };
  backend.for_each(parts.rows, parts.cols,
                   kernels::FoldSegments{total, skips_missing, across, oriented(x), length, kSpan,
                                         static_cast<int>(team), oriented(parts)});
  if (count == 1) return flattened(parts);
  return fold(total == Total::count ? Total::sum : total, parts, trans, false);
}

Array scan(Total total, const Array& x, DataType type) {
  Backend& backend = x.backend();
  const Array flat = flattened(x);
  const Index count = ceil_div(x.size(), kSpan);
  Array before = doubles(backend, count);
  if (count > 1) {
    backend.for_each(count, 1,
                     kernels::FoldSegments{total, false, false, cells_of(flat), x.size(), kSpan, 1,
                                           cells_of(before)});
    before = scan(total, before, DataType::float64);
  }
  Array result = Array::allocate(backend, type, 1, x.size(), 1);
  backend.for_each(count, 1,
                   kernels::ScanSegments{total, cells_of(flat), x.size(), kSpan, cells_of(before),
                                         cells_of(result)});
  return result;
}

Array positions_of(const Array& mask, bool keeps_missing) {
  Backend& backend = mask.backend();
  const DataType type = mask.size() <= INT_MAX ? DataType::integer : DataType::float64;
  if (mask.size() == 0) return Array::allocate(backend, type, 1, 0, 1);
  const Array flat = flattened(mask);
  const Index segments = ceil_div(mask.size(), kSpan);
  Array counts = doubles(backend, segments);
  const auto compact = [&](const kernels::Cells& positions) {
    backend.for_each(segments, 1,
                     kernels::Compact{flat.view<int>().data, mask.size(), kSpan, keeps_missing,
                                      counts.view<double>().data, positions});
  };
  compact({});
  counts = scan(Total::sum, counts, DataType::float64);
  const double found = only_value({counts.storage, counts.type, 1, 1, 1, segments - 1});
  Array positions = Array::allocate(backend, type, 1, static_cast<Index>(found), 1);
  if (found > 0) compact(cells_of(positions));
  return positions;
}

double only_value(const Array& x) {
  double value = 0;
  download(x, &value, DataType::float64);
  return value;
}

}  // namespace gpublas::dense
