// The BLAS routines and R's operators, with the names that R gives their arguments.
#include "bindings/routine.h"
#include "blas/routines.h"
#include "dense/product.h"

namespace gpublas::bindings {
namespace {

#define BLAS(name, ...) Routine<blas::name, Mixing::refuse>::add(#name, __VA_ARGS__)

[[maybe_unused]] const auto registered = {
    BLAS(gemv, "a", "x", "y", "alpha", "beta", "trans", "incx", "incy"),
    BLAS(gemm, "a", "b", "c", "alpha", "beta", "transa", "transb"),
    Routine<dense::product, Mixing::promote>::add("product", "x", "y", "result"),
};

}  // namespace
}  // namespace gpublas::bindings
