#include "dense/fold.h"

#include "dense/cells.h"
#include "kernels/catalogue.h"

namespace gpublas::dense {
namespace {

using kernels::Total;

// A thread takes more elements once this many threads have work, and never more than the most.
constexpr Index kBusyThreads = 512 * kKiB;
constexpr Index kMostShare = 128;

struct Segments {
  Teams teams;  // their work is the length of a segment
  Index count;
};

// For lines of this length, with this many elements in all.
Segments split(const Backend& backend, Index length, Index elements, bool adjacent) {
  const Index share = std::clamp(elements / kBusyThreads, backend.tuning().least_share, kMostShare);
  const int team = adjacent ? backend.team_within(length / kernels::kInFlight) : 1;
  const Index span = team * (share - share % kernels::kInFlight);
  return {{team, std::clamp<Index>(length, 1, span)}, std::max<Index>(ceil_div(length, span), 1)};
}

double last_value(const Array& x) { return value_at(x, x.rows - 1); }

// Neighbouring threads read neighbouring elements: of other lines, or else of their own.
Array fold_segments(Total total, const Array& x, bool across, bool skips_missing,
                    const kernels::Cells& centres, const Segments& segments) {
  const Index lines = across ? x.rows : x.cols;
  Array parts = Array::allocate(x.backend(), DataType::float64, 2, across ? lines : segments.count,
                                across ? segments.count : lines);
  const auto oriented = [&](const Array& a) {
    return across ? cells_of(a).transposed() : cells_of(a);
  };
  const bool lines_first = across || segments.count == 1;
  x.backend().for_teams(
      lines_first ? lines : segments.count, lines_first ? segments.count : lines, segments.teams,
      kernels::FoldSegments{total, skips_missing, lines_first, oriented(x), centres,
                            across ? x.cols : x.rows, segments.teams.work, oriented(parts)});
  return parts;
}

// The counts of the segments of a mask without gaps; or with those and `positions`, the positions.
Array compact(const Array& mask, bool keeps_missing, std::optional<Array> counts = {},
              const kernels::Cells& positions = {}) {
  Backend& backend = mask.backend();
  const Segments segments = split(backend, mask.size(), mask.size(), true);
  if (!counts) counts = Array::vector(backend, DataType::float64, segments.count);
  backend.for_teams(segments.count, 1, segments.teams,
                    kernels::Compact{mask.view<int>().data, mask.size(), segments.teams.work,
                                     keeps_missing, counts->view<double>().data, positions});
  return *counts;
}

}  // namespace

Array fold(Total total, const Array& x, Trans trans, bool skips_missing,
           const kernels::Cells& centres) {
  const bool across = trans == Trans::yes;
  const Segments segments = split(x.backend(), across ? x.cols : x.rows, x.size(), !across);
  const Array parts = fold_segments(total, x, across, skips_missing, centres, segments);
  return segments.count == 1 ? flattened(parts)
                             : fold(kernels::of_parts(total), parts, trans, false);
}

double total_of(Total total, const Array& x, bool skips_missing) {
  if (x.contiguous()) return last_value(fold(total, flattened(x), Trans::no, skips_missing));
  return total_of(kernels::of_parts(total), fold(total, x, Trans::no, skips_missing));
}

std::optional<bool> has_truth(const Array& mask, bool truth) {
  constexpr Index kGrowth = 8;
  const Array flat = flattened(mask);
  const Index team = mask.backend().tuning().team;
  Index part = 4 * kKiB * team * team;  // about as long as waiting for an answer takes
  std::optional<bool> otherwise = false;
  for (Index first = 0; first < flat.rows; first += part, part *= kGrowth) {
    const Array next = flat.block(first, 0, std::min(part, flat.rows - first), 1);
    const auto is_found = [&](bool missing_counts) {
      const auto count =
          static_cast<Index>(total_of(Total::sum, compact(next, missing_counts == truth)));
      return truth ? count > 0 : count < next.rows;
    };
    if (!is_found(true)) continue;
    if (is_found(false)) return true;
    otherwise.reset();
  }
  return otherwise;
}

Array scan(Total total, const Array& x, DataType type) {
  const Array flat = flattened(x);
  const Segments segments = split(x.backend(), x.size(), x.size(), true);
  const Array before =
      segments.count == 1
          ? flat
          : scan(total, fold_segments(total, flat, false, false, {}, segments), DataType::float64);
  Array result = Array::allocate(x.backend(), type, 1, x.size(), 1);
  x.backend().for_teams(segments.count, 1, segments.teams,
                        kernels::ScanSegments{total, cells_of(flat), x.size(), segments.teams.work,
                                              cells_of(before), cells_of(result)});
  return result;
}

Array positions_of(const Array& mask, bool keeps_missing) {
  Backend& backend = mask.backend();
  const DataType type = mask.size() <= INT_MAX ? DataType::integer : DataType::float64;
  const Array flat = flattened(mask);
  const Array counts = scan(Total::sum, compact(flat, keeps_missing), DataType::float64);
  Array positions = Array::allocate(backend, type, 1, static_cast<Index>(last_value(counts)), 1);
  if (positions.rows > 0) compact(flat, keeps_missing, counts, cells_of(positions));
  return positions;
}

}  // namespace gpublas::dense
