// Registers C++ functions for .Call(), and turns their exceptions into R conditions.
#pragma once

#include <Rcpp/Lightest>
#include <functional>
#include <string>

#include "core/types.h"

namespace gpublas::bindings {

// A function of these bindings that returns a SEXP leaves it unprotected.

SEXP guarded(const std::function<SEXP()>& body);

// Finds a function of the package's namespace, or calls one.
SEXP own_function(const char* name);
template <typename... Arguments>
Rcpp::RObject call_r(const char* name, const Arguments&... arguments) {
  return Rcpp::Function(own_function(name))(arguments...);
}

void warn(const std::string& message);
void warn_of_recycling();

// Unlike Rf_allocVector(), this unwinds the C++ stack if R has no memory left.
SEXP allocate_vector(SEXPTYPE type, Index length);
// The same for DATAPTR_RO(), which expands an ALTREP vector.
const void* data_of(SEXP x);

bool register_entry(const char* name, DL_FUNC function, int arity);
void register_entries(DllInfo* library);

template <auto kFunction>
struct Entry;

template <typename... Arguments, SEXP (*kFunction)(Arguments...)>
struct Entry<kFunction> {
  static SEXP call(Arguments... arguments) {
    const auto body = [&] { return kFunction(arguments...); };
    return guarded(std::cref(body));
  }
  static bool add(const char* name) {
    return register_entry(name, reinterpret_cast<DL_FUNC>(reinterpret_cast<void (*)()>(&call)),
                          sizeof...(Arguments));
  }
};

// Makes `name`, which takes and returns SEXPs, callable from R as C_name.
#define GPUBLAS_ENTRY(name) [[maybe_unused]] const bool name##_registered = Entry<name>::add(#name)

}  // namespace gpublas::bindings
