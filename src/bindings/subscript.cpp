#include "bindings/subscript.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <ranges>
#include <unordered_set>

#include "bindings/host_data.h"
#include "dense/cells.h"
#include "dense/copy.h"
#include "dense/fold.h"

namespace gpublas::bindings {
namespace {

using kernels::Total;

// Calls action(value) for each number, without expanding a compact range.
template <typename Action>
void for_numbers(SEXP x, Action action) {
  const auto read = [&](auto get_region, auto buffer) {
    for (Index first = 0; first < XLENGTH(x); first += length(buffer)) {
      const Index count = get_region(x, first, length(buffer), buffer.data());
      for (Index k = 0; k < count; ++k) action(kernels::convert<double>(buffer[k]));
    }
  };
  constexpr std::size_t kRegion = 128;
  TYPEOF(x) == INTSXP ? read(INTEGER_GET_REGION, std::array<int, kRegion>())
                      : read(REAL_GET_REGION, std::array<double, kRegion>());
}

std::vector<double> numbers_of(SEXP x) {
  std::vector<double> numbers;
  numbers.reserve(XLENGTH(x));
  for_numbers(x, [&](double value) { numbers.push_back(value); });
  return numbers;
}

// Positive numbers that are no range, and so many that the back end checks them sooner than a loop.
bool is_long_list(SEXP x) {
  constexpr Index kLong = 32 * kKiB;
  if ((TYPEOF(x) != INTSXP && TYPEOF(x) != REALSXP) || Rf_isObject(x) == TRUE ||
      XLENGTH(x) < kLong) {
    return false;
  }
  const Index last = XLENGTH(x) - 1;
  const double end = TYPEOF(x) == INTSXP ? INTEGER_ELT(x, last) : REAL_ELT(x, last);
  return end >= 1 && end - Rf_asReal(x) != static_cast<double>(last);
}

bool are_coordinates(const Object& x, SEXP index) {
  if (x.array.rank == 1) return false;
  if (!is_handle(index)) {
    return Rf_isMatrix(index) == TRUE && Rf_ncols(index) == x.array.rank && TYPEOF(index) != LGLSXP;
  }
  const Array given = device_object(index);
  return given.rank == 2 && given.cols == x.array.rank && given.type != DataType::logical;
}

}  // namespace

Subscript Subscript::along(const Object& x, int k, SEXP index, Use use) {
  return {x, x.extent(k), x.margin(k).names, index, use, true};
}

Subscript Subscript::of_elements(const Object& x, SEXP index, Use use) {
  if (!are_coordinates(x, index)) return {x, x.array.size(), x.names(), index, use, false};
  Subscript subscript;
  subscript.take_listed(numbers_of(call_r("coordinate_positions", x.handle, index)));
  return subscript;
}

Subscript Subscript::combined(const Object& x, const std::vector<Subscript>& all) {
  std::vector<double> columns = all[1].on_host();
  double step = 1;
  for (int k = 2; k < x.array.rank; ++k) {
    step *= static_cast<double>(x.extent(k - 1));
    std::vector<double> wider;
    for (const double position : all[k].on_host()) {
      for (const double column : columns) wider.push_back(column + (position - 1) * step);
    }
    columns = std::move(wider);
  }
  Subscript subscript;
  subscript.take_listed(std::move(columns));
  return subscript;
}

Subscript::Subscript(const Object& x, Index extent, SEXP names, SEXP index, Use use, bool strict) {
  if (TYPEOF(index) == SYMSXP) {
    positions_.count = extent;
    names_ = names;
    return;
  }
  Rcpp::RObject given(index);
  if (is_handle(index)) {
    const Array array = beside(index, x.array, "the index").array;
    if (names == R_NilValue && take_on_device(array, extent, use)) return;
    given = download(array);
  } else if (names == R_NilValue && use == Use::read && is_long_list(index)) {
    const Array array = upload(index, x.array.backend(), type_of(index, DataType::float64));
    if (take_on_device(dense::flattened(array), extent, use)) return;
  }
  if (!take_plain(given, extent)) {
    const Rcpp::List found(call_r("resolve_subscript", Rcpp::List::create(given),
                                  static_cast<double>(extent), names, strict));
    take_listed(numbers_of(found["positions"]));
    names_ = static_cast<SEXP>(found["names"]);
    may_reach_beyond_ = true;
  } else if (names != R_NilValue) {
    names_ = allocate_vector(STRSXP, count());
    Index k = 0;
    for (const double position : on_host()) {
      SET_STRING_ELT(names_, k++, STRING_ELT(names, static_cast<Index>(position) - 1));
    }
  }
}

// A mask for all of the extent; or, to read, numbers that lie inside it.
bool Subscript::take_on_device(const Array& index, Index extent, Use use) {
  if (index.type == DataType::logical && index.size() == extent) {
    positions_ = dense::Positions::in(dense::positions_of(index, true));
    return true;
  }
  if (index.type == DataType::logical || index.rank > 1 || use == Use::write ||
      !(dense::total_of(Total::least, index) >= 1 &&
        dense::total_of(Total::greatest, index) <= static_cast<double>(extent))) {
    return false;
  }
  positions_ = dense::Positions::in(index);
  return true;
}

// Whole numbers that are all inside the extent, or all negative.
bool Subscript::take_plain(SEXP index, Index extent) {
  if ((TYPEOF(index) != INTSXP && TYPEOF(index) != REALSXP) || Rf_isObject(index) == TRUE ||
      XLENGTH(index) == 0) {
    return false;
  }
  const double first = Rf_asReal(index);
  const double low = first > 0 ? 1 : -static_cast<double>(R_XLEN_T_MAX);
  const double high = first > 0 ? static_cast<double>(extent) : -1;
  double next = first;
  bool plain = true;
  bool consecutive = true;
  for_numbers(index, [&](double value) {
    plain = plain && value >= low && value <= high &&
            value == static_cast<double>(static_cast<Index>(value));
    consecutive = value == next++ && consecutive;
  });
  if (!plain) return false;
  if (first < 0) {
    take_excluding(numbers_of(index), extent);
  } else if (consecutive) {
    positions_ = dense::Positions::run(static_cast<Index>(first), XLENGTH(index));
  } else {
    take_listed(numbers_of(index));
  }
  return true;
}

void Subscript::take_excluding(std::vector<double> excluded, Index extent) {
  std::ranges::sort(std::views::reverse(excluded));
  std::vector<dense::Positions> runs;
  Index next = 1;
  excluded.push_back(-static_cast<double>(extent + 1));
  for (const double negative : excluded) {
    const Index position = std::min(static_cast<Index>(-negative), extent + 1);
    if (position > next) runs.push_back(dense::Positions::run(next, position - next));
    next = std::max(next, position + 1);
  }
  if (runs.size() == 1) {
    positions_ = runs.front();
    return;
  }
  std::vector<double> kept;
  for (const dense::Positions& run : runs) {
    for (Index k = 0; k < run.count; ++k) kept.push_back(static_cast<double>(run.first + k));
  }
  take_listed(std::move(kept));
}

void Subscript::take_listed(std::vector<double> listed) {
  positions_.count = length(listed);
  listed_ = std::move(listed);
}

std::vector<double> Subscript::on_host() const {
  if (!listed_.empty()) return listed_;
  std::vector<double> positions(count());
  if (positions_.is_run()) {
    // NOLINTNEXTLINE(modernize-use-ranges): that form does not count in doubles
    std::iota(positions.begin(), positions.end(), static_cast<double>(positions_.first));
  } else {
    dense::download(positions_.listed, positions.data(), DataType::float64);
  }
  return positions;
}

bool Subscript::has_missing() const {
  if (!positions_.is_run()) return std::isnan(dense::total_of(Total::sum, positions_.listed));
  return std::ranges::any_of(listed_, [](double x) { return std::isnan(x); });
}

dense::Positions Subscript::positions(Backend& backend, Use use) const {
  if (listed_.empty()) return positions_;
  const Array vector = Array::allocate(backend, DataType::float64, 1, count(), 1);
  const auto fails_to_rise = [](double a, double b) { return !(a < b); };
  if (use == Use::read || std::ranges::adjacent_find(listed_, fails_to_rise) == listed_.end()) {
    dense::upload(listed_.data(), DataType::float64, vector);
    return dense::Positions::in(vector);
  }
  std::vector<double> last = listed_;
  std::unordered_set<Index> seen;
  for (double& place : std::views::reverse(last)) {
    if (!std::isnan(place) && !seen.insert(static_cast<Index>(place)).second) place = NAN;
  }
  dense::upload(last.data(), DataType::float64, vector);
  return dense::Positions::in(vector);
}

}  // namespace gpublas::bindings
