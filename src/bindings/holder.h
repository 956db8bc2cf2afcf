// An external pointer to what can be rebuilt from an object's saved parts. It is empty after
// loading. T has a kTag for the pointer, and a kNoun for errors.
#pragma once

#include <memory>

#include "bindings/entry.h"
#include "core/error.h"

namespace gpublas::bindings {

template <typename T>
class Holder {
 public:
  static SEXP empty() { return R_MakeExternalPtr(nullptr, tag(), R_NilValue); }

  // Null if it is empty.
  static T* find(SEXP pointer) {
    if (TYPEOF(pointer) != EXTPTRSXP || R_ExternalPtrTag(pointer) != tag()) {
      fail(Fault::argument, "The ", T::kNoun, " is damaged.");
    }
    return static_cast<T*>(R_ExternalPtrAddr(pointer));
  }

  static T& get(SEXP pointer) {
    T* held = find(pointer);
    if (held == nullptr) fail(Fault::argument, "The ", T::kNoun, " was released by `d_free()`.");
    return *held;
  }

  // Returns the pointer.
  static SEXP assign(SEXP pointer, std::unique_ptr<T> held) {
    const Rcpp::Shield<SEXP> guard(pointer);
    find(pointer);
    release(pointer);
    if (held) R_RegisterCFinalizerEx(pointer, release, FALSE);
    R_SetExternalPtrAddr(pointer, held.release());
    return pointer;
  }

 private:
  static SEXP tag() {
    static SEXP symbol = Rf_install(T::kTag);
    return symbol;
  }

  static void release(SEXP pointer) {
    delete static_cast<T*>(R_ExternalPtrAddr(pointer));
    R_ClearExternalPtr(pointer);
  }
};

}  // namespace gpublas::bindings
