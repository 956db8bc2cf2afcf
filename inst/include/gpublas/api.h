// For R packages with `LinkingTo: gpublas`, which must also import it. Call these from R's thread.
// On a wrong argument they raise an R error, which jumps over C++ destructors as Rf_error() does.
#pragma once

// R's unprefixed macros, such as length(), break Rcpp and the standard headers.
#ifndef R_NO_REMAP
#define R_NO_REMAP
#endif
#include <R_ext/Rdynload.h>
#include <Rinternals.h>

#include "internal/signature.h"

namespace gpublas {

template <typename Function>
Function* callable(const char* name) {
  return reinterpret_cast<Function*>(reinterpret_cast<void (*)()>(R_GetCCallable("gpublas", name)));
}

// One of the views of dense.h and sparse.h, as in view<MatrixView<const double>>(x). Its pointers
// are the back end's. They hold while `x` lives, and until the next view that may write to sparse
// `x`. Write through a view only before the next call to gpublas that uses `x`.
template <typename View>
View view(SEXP x) {
  constexpr int kCode = signature::Of<View>::kCode;
  static_assert(kCode / 100 >= static_cast<int>(signature::Form::vector), "This is not a view.");
  static auto* const fill = callable<void(SEXP, int, void*)>("view");
  View result{};
  fill(x, kCode, &result);
  return result;
}

// The cudaStream_t of the GPU that holds `x`, which becomes the current device; null if `x` is on
// the CPU. Ask for it anew after your views are made, and launch on it: gpublas holds back small
// work until then.
inline void* stream(SEXP x) {
  static auto* const find = callable<void*(SEXP)>("stream");
  return find(x);
}

}  // namespace gpublas
