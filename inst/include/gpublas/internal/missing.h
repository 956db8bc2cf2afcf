// R's NA in each element type.
#pragma once

#include "../base.h"

namespace gpublas::kernels {

template <typename To, typename From>
GPUBLAS_HD To same_bits(From from) {
  To to;
  std::memcpy(&to, &from, sizeof to);
  return to;
}

// R's NA is the NaN whose low word is 1954. A cast to float would drop that word, so a float NA
// carries the number in its own low bits.
constexpr std::uint32_t kMissingPayload = 1954;
constexpr std::uint64_t kMissingDouble = 0x7FF8000000000000 | kMissingPayload;
constexpr std::uint32_t kMissingFloat = 0x7FC00000 | kMissingPayload;

GPUBLAS_HD inline bool is_missing(int x) { return x == INT_MIN; }
GPUBLAS_HD inline bool is_missing(float x) {
  return (same_bits<std::uint32_t>(x) & INT_MAX) == kMissingFloat;
}
GPUBLAS_HD inline bool is_missing(double x) {
  return std::isnan(x) &&
         static_cast<std::uint32_t>(same_bits<std::uint64_t>(x)) == kMissingPayload;
}

// Keeps NA. As in R, a number that no integer holds becomes NA.
template <typename To, typename From>
GPUBLAS_HD To convert(From x) {
  if constexpr (kSame<From, To>) {
    return x;
  } else if constexpr (kSame<To, int>) {
    return std::fabs(x) <= INT_MAX ? static_cast<int>(x) : INT_MIN;
  } else if constexpr (kSame<To, float>) {
    return is_missing(x) ? same_bits<float>(kMissingFloat) : static_cast<float>(x);
  } else {
    return is_missing(x) ? same_bits<double>(kMissingDouble) : static_cast<double>(x);
  }
}

GPUBLAS_HD inline double missing() { return same_bits<double>(kMissingDouble); }

}  // namespace gpublas::kernels
