// The BLAS routines, with the names that R gives their arguments.
#include "bindings/routine.h"
#include "blas/routines.h"

namespace gpublas::bindings {
namespace {

using blas::Action;

template <auto kRoutine>
using Strict = Routine<kRoutine, Mixing::refuse>;

constexpr Packing kFull = Packing::full;
constexpr Packing kPacked = Packing::packed;

[[maybe_unused]] const auto registered = {
    Strict<blas::asum>::add("asum", "x", "incx"),
    Strict<blas::nrm2>::add("nrm2", "x", "incx"),
    Strict<blas::find<Extreme::largest>>::add("iamax", "x", "incx"),
    Strict<blas::find<Extreme::smallest>>::add("iamin", "x", "incx"),
    Strict<blas::dot>::add("dot", "x", "y", "incx", "incy"),
    Strict<blas::scal>::add("scal", "x", "alpha", "incx"),
    Strict<blas::axpy>::add("axpy", "x", "y", "alpha", "incx", "incy"),
    Strict<blas::copy>::add("copy", "x", "y", "incx", "incy"),
    Strict<blas::exchange>::add("swap", "x", "y", "incx", "incy"),
    Strict<blas::rot>::add("rot", "x", "y", "c", "s", "incx", "incy"),
    Strict<blas::rotm>::add("rotm", "x", "y", "param", "incx", "incy"),
    Strict<blas::gemv>::add("gemv", "a", "x", "y", "alpha", "beta", "trans", "incx", "incy"),
    Strict<blas::gbmv>::add("gbmv", "a", "x", "y", "alpha", "beta", "trans", "m", "kl", "ku",
                            "incx", "incy"),
    Strict<blas::symv<kFull>>::add("symv", "a", "x", "y", "alpha", "beta", "uplo", "incx", "incy"),
    Strict<blas::symv<kPacked>>::add("spmv", "a", "x", "y", "alpha", "beta", "uplo", "incx",
                                     "incy"),
    Strict<blas::sbmv>::add("sbmv", "a", "x", "y", "alpha", "beta", "uplo", "k", "incx", "incy"),
    Strict<blas::triangular<Action::multiply, kFull>>::add("trmv", "a", "x", "trans", "uplo",
                                                           "diag", "incx"),
    Strict<blas::triangular<Action::multiply, kPacked>>::add("tpmv", "a", "x", "trans", "uplo",
                                                             "diag", "incx"),
    Strict<blas::triangular_band<Action::multiply>>::add("tbmv", "a", "x", "trans", "uplo", "diag",
                                                         "k", "incx"),
    Strict<blas::triangular<Action::solve, kFull>>::add("trsv", "a", "x", "trans", "uplo", "diag",
                                                        "incx"),
    Strict<blas::triangular<Action::solve, kPacked>>::add("tpsv", "a", "x", "trans", "uplo", "diag",
                                                          "incx"),
    Strict<blas::triangular_band<Action::solve>>::add("tbsv", "a", "x", "trans", "uplo", "diag",
                                                      "k", "incx"),
    Strict<blas::ger>::add("ger", "x", "y", "a", "alpha", "incx", "incy"),
    Strict<blas::syr<kFull>>::add("syr", "x", "a", "alpha", "uplo", "incx"),
    Strict<blas::syr<kPacked>>::add("spr", "x", "a", "alpha", "uplo", "incx"),
    Strict<blas::syr2<kFull>>::add("syr2", "x", "y", "a", "alpha", "uplo", "incx", "incy"),
    Strict<blas::syr2<kPacked>>::add("spr2", "x", "y", "a", "alpha", "uplo", "incx", "incy"),
    Strict<blas::gemm>::add("gemm", "a", "b", "c", "alpha", "beta", "transa", "transb"),
    Strict<blas::symm>::add("symm", "a", "b", "c", "alpha", "beta", "uplo", "side"),
    Strict<blas::syrk>::add("syrk", "a", "c", "alpha", "beta", "trans", "uplo"),
    Strict<blas::syr2k>::add("syr2k", "a", "b", "c", "alpha", "beta", "trans", "uplo"),
    Strict<blas::triangular_matrix<Action::multiply>>::add("trmm", "a", "b", "alpha", "transa",
                                                           "uplo", "side", "diag"),
    Strict<blas::triangular_matrix<Action::solve>>::add("trsm", "a", "b", "alpha", "transa", "uplo",
                                                        "side", "diag"),
    Strict<blas::geam>::add("geam", "a", "b", "c", "alpha", "beta", "transa", "transb"),
    Strict<blas::dgmm>::add("dgmm", "a", "x", "c", "side", "incx"),
};

}  // namespace
}  // namespace gpublas::bindings
