#include "bindings/entry.h"

#include <array>
#include <new>
#include <vector>

#include "backend/select.h"
#include "bindings/storage.h"
#include "core/error.h"
#include "core/interrupt.h"

namespace gpublas {

// Rcpp's own check would hide a time limit from the user's handlers.
void check_interrupt() {
  Rcpp::unwindProtect([] {
    R_CheckUserInterrupt();
    return R_NilValue;
  });
}

namespace bindings {
namespace {

std::vector<R_CallMethodDef>& entries() {
  static std::vector<R_CallMethodDef> table;
  return table;
}

void signal(Fault fault, const char* message) {
  constexpr std::array<const char*, 5> kNames{"argument", "memory", "device", "numeric",
                                              "unsupported"};
  call_r("abort_from_core", kNames[static_cast<int>(fault)], message);
}

// R's handlers run only after the C++ stack has unwound and released what the call held.
SEXP run(const std::function<SEXP()>& body) {
  try {
    drop_host_copy();
    SEXP result = body();
    const std::string warning = take_fallback_warning();
    if (warning.empty()) return result;
    const Rcpp::Shield<SEXP> kept(result);
    warn("A GPU is visible but cannot be used, so gpublas runs on the CPU. " + warning);
    return result;
  } catch (const Error& error) {
    signal(error.fault(), error.what());
  } catch (const std::bad_alloc&) {
    signal(Fault::memory, "The host has no memory left.");
  }
  return R_NilValue;
}

}  // namespace

SEXP guarded(const std::function<SEXP()>& body) {
  BEGIN_RCPP
  return run(body);
  END_RCPP
}

// Rcpp's namespace_env() would swallow an interrupt.
SEXP own_function(const char* name) {
  return Rcpp::unwindProtect([name] {
    SEXP home = PROTECT(R_FindNamespace(PROTECT(Rf_mkString("gpublas"))));
    SEXP function = Rf_findFun(Rf_install(name), home);
    UNPROTECT(2);
    return function;
  });
}

const void* data_of(SEXP x) {
  const void* data = DATAPTR_OR_NULL(x);
  if (data != nullptr) return data;
  Rcpp::unwindProtect([&] {
    data = DATAPTR_RO(x);
    return R_NilValue;
  });
  return data;
}

void warn(const std::string& message) { call_r("warn_from_core", message); }

void warn_of_recycling() {
  warn("The longer operand's length is not a multiple of the shorter one's.");
}

SEXP allocate_vector(SEXPTYPE type, Index length) {
  if (length <= kKiB) return Rf_allocVector(type, length);  // too small to fail, so spare the guard
  return Rcpp::unwindProtect([&] { return Rf_allocVector(type, length); });
}

bool register_entry(const char* name, DL_FUNC function, int arity) {
  entries().push_back({name, function, arity});
  return true;
}

void register_entries(DllInfo* library) {
  std::vector<R_CallMethodDef> table = entries();
  table.push_back({nullptr, nullptr, 0});
  R_registerRoutines(library, nullptr, table.data(), nullptr, nullptr);
  R_useDynamicSymbols(library, FALSE);
}

}  // namespace bindings
}  // namespace gpublas
