// Calls R's Fortran BLAS and LAPACK with arguments by value.
#pragma once

#include <Rconfig.h>

#include <climits>
#include <tuple>
#include <type_traits>

#include "core/error.h"
#include "core/types.h"

namespace gpublas::cpu {

inline int to_fortran(Index n) {
  if (n > INT_MAX || n < -INT_MAX) {
    fail(Fault::unsupported, "On the CPU, a dimension or stride must be below 2^31, not ", n, ".");
  }
  return static_cast<int>(n);
}
inline char to_fortran(Trans trans) { return trans == Trans::no ? 'N' : 'T'; }
inline char to_fortran(Uplo uplo) { return uplo == Uplo::upper ? 'U' : 'L'; }
inline char to_fortran(Side side) { return side == Side::left ? 'L' : 'R'; }
inline char to_fortran(Diag diag) { return diag == Diag::unit ? 'U' : 'N'; }
enum class Letter : char {};
inline char to_fortran(Letter letter) { return static_cast<char>(letter); }
inline double to_fortran(double x) { return x; }
template <typename T>
T* to_fortran(T* data) {
  return data;
}

template <typename T>
auto by_address(T& value) {
  if constexpr (std::is_pointer_v<T>) {
    // R declares some read-only arguments without const.
    return const_cast<std::remove_const_t<std::remove_pointer_t<T>>*>(value);
  } else {
    return &value;
  }
}

// Fortran takes the length of each character argument after all the others.
template <typename T>
auto hidden_length() {
#ifdef FC_LEN_T
  if constexpr (std::is_enum_v<T>) {
    return std::tuple<FC_LEN_T>(1);
  } else
#endif
  {
    return std::tuple<>();
  }
}

template <typename Routine, typename... Arguments>
auto fortran(Routine routine, Arguments... arguments) {
  auto values = std::make_tuple(to_fortran(arguments)...);
  const auto addresses =
      std::apply([](auto&... value) { return std::make_tuple(by_address(value)...); }, values);
  return std::apply(routine, std::tuple_cat(addresses, hidden_length<Arguments>()...));
}

}  // namespace gpublas::cpu
