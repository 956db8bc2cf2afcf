// What the other headers need of the standard library. NVRTC has none, but knows its functions.
#pragma once

#ifdef __CUDACC_RTC__
namespace std {
using int64_t = long long;
using uint32_t = unsigned;
using uint64_t = unsigned long long;
using ::acos, ::acosh, ::asin, ::asinh, ::atan, ::atanh, ::ceil, ::copysign, ::cos, ::cosh, ::erfc,
    ::exp, ::expm1, ::fabs, ::floor, ::fma, ::fmod, ::isfinite, ::isinf, ::isnan, ::lgamma, ::log,
    ::log10, ::log1p, ::log2, ::memcpy, ::pow, ::remainder, ::rint, ::sin, ::sinh, ::sqrt, ::tan,
    ::tanh, ::tgamma, ::trunc;
}  // namespace std
#define INT_MAX 2147483647
#define INT_MIN (-INT_MAX - 1)
#define HUGE_VAL __longlong_as_double(0x7FF0000000000000)
#define NAN __longlong_as_double(0x7FF8000000000000)
#define DBL_MAX_10_EXP 308
#define DBL_DECIMAL_DIG 17
#else
#include <cfloat>
#include <climits>
#include <cmath>
#include <cstdint>
#include <cstring>
#endif

#ifdef __CUDACC__
#define GPUBLAS_HD __host__ __device__
#else
#define GPUBLAS_HD
#endif

namespace gpublas {

using Index = std::int64_t;

template <typename A, typename B>
constexpr bool kSame = false;
template <typename A>
inline constexpr bool kSame<A, A> = true;

}  // namespace gpublas
