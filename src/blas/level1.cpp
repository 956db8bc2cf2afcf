#include <cstdlib>

#include "blas/routines.h"
#include "kernels/catalogue.h"

namespace gpublas::blas {
namespace {

// Reference BLAS ignores a lone vector with a negative increment. Here it has the same elements as
// with the positive one.
AnyVector forwards(In x, Increment increment) { return x.vector({std::abs(increment.value)}); }

// Calls action(products, x, y) unless the vectors are empty.
template <typename Action>
auto with_pair(In x, Increment incx, In y, Increment incy, Action action) {
  const AnyVector first = x.vector(incx);
  const AnyVector second = y.vector(incy, first.size, "to match `x`");
  return in_precision_of(x, [&](auto on) {
    using Result = decltype(action(on, first, second));
    return first.size == 0 ? Result() : action(on, first, second);
  });
}

}  // namespace

double asum(In x, Increment incx) {
  const AnyVector values = forwards(x, incx);
  return values.size == 0 ? 0 : in_precision_of(x, [&](auto on) { return on->asum(values); });
}

double nrm2(In x, Increment incx) {
  const AnyVector values = forwards(x, incx);
  return values.size == 0 ? 0 : in_precision_of(x, [&](auto on) { return on->nrm2(values); });
}

template <Extreme kExtreme>
double find(In x, Increment incx) {
  const AnyVector values = x.vector(incx);
  if (values.size == 0) return 0;
  return 1 + in_precision_of(x, [&](auto on) { return on->find(kExtreme, values); });
}

template double find<Extreme::largest>(In, Increment);
template double find<Extreme::smallest>(In, Increment);

double dot(In x, In y, Increment incx, Increment incy) {
  return with_pair(x, incx, y, incy, [](auto on, auto& u, auto& v) { return on->dot(u, v); });
}

void scal(Out x, double alpha, Increment incx) {
  const AnyVector values = forwards(x, incx);
  if (values.size > 0) in_precision_of(x, [&](auto on) { on->scal(alpha, values); });
}

void axpy(In x, Out y, double alpha, Increment incx, Increment incy) {
  with_pair(x, incx, y, incy, [&](auto on, auto& u, auto& v) {
    if (alpha != 0) on->axpy(alpha, u, v);
  });
}

void copy(In x, Out y, Increment incx, Increment incy) {
  with_pair(x, incx, y, incy, [](auto on, auto& u, auto& v) { on->copy(u, v); });
}

void exchange(Out x, Out y, Increment incx, Increment incy) {
  with_pair(x, incx, y, incy, [](auto on, auto& u, auto& v) {
    on.backend.for_each(u.size, 1, kernels::Swap<decltype(on.round(0))>{u, v});
  });
}

void rot(Out x, Out y, double c, double s, Increment incx, Increment incy) {
  with_pair(x, incx, y, incy, [&](auto on, auto& u, auto& v) { on->rotate({c, s, -s, c}, u, v); });
}

void rotm(Out x, Out y, Rotation h, Increment incx, Increment incy) {
  const bool identity = h.xx == 1 && h.xy == 0 && h.yx == 0 && h.yy == 1;
  with_pair(x, incx, y, incy, [&](auto on, auto& u, auto& v) {
    if (!identity) on->rotate(h, u, v);
  });
}

}  // namespace gpublas::blas
