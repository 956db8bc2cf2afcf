// Back end, device, threads and memory accounts.
#include "backend/select.h"
#include "bindings/entry.h"
#include "core/threads.h"

namespace gpublas::bindings {
namespace {

using Rcpp::Named;

// Each setting is read with NULL and set with a value that R has checked. Both return the old one.
SEXP backend_setting(SEXP value) {
  const auto old = static_cast<int>(backend_choice());
  if (value != R_NilValue) choose_backend(static_cast<Choice>(Rf_asInteger(value) - 1));
  return Rf_ScalarInteger(old + 1);
}
GPUBLAS_ENTRY(backend_setting);

SEXP threads_setting(SEXP value) {
  const int old = thread_count();
  if (value != R_NilValue) set_thread_count(Rf_asInteger(value));
  return Rf_ScalarInteger(old);
}
GPUBLAS_ENTRY(threads_setting);

SEXP device_setting(SEXP value) {
  const int old = chosen_device();
  if (value != R_NilValue) choose_device(Rf_asInteger(value) - 1);
  return Rf_ScalarInteger(old + 1);
}
GPUBLAS_ENTRY(device_setting);

SEXP device_count() { return Rf_ScalarInteger(visible_devices()); }
GPUBLAS_ENTRY(device_count);

double limit_of(const Memory& memory) {
  return memory.limit() == Memory::kNoLimit ? R_PosInf : static_cast<double>(memory.limit());
}

SEXP limit_setting(SEXP value) {
  Memory& memory = current_backend().memory();
  const double old = limit_of(memory);
  if (value != R_NilValue) {
    const double bytes = Rf_asReal(value);
    memory.set_limit(bytes < static_cast<double>(Memory::kNoLimit) ? static_cast<Index>(bytes)
                                                                   : Memory::kNoLimit);
  }
  return Rf_ScalarReal(old);
}
GPUBLAS_ENTRY(limit_setting);

SEXP memory_accounts() {
  const Memory& memory = current_backend().memory();
  return Rcpp::List::create(Named("used") = static_cast<double>(memory.used()),
                            Named("peak") = static_cast<double>(memory.peak()),
                            Named("cached") = static_cast<double>(memory.cached()),
                            Named("limit") = limit_of(memory));
}
GPUBLAS_ENTRY(memory_accounts);

SEXP current_place() { return Rcpp::wrap(current_backend().place()); }
GPUBLAS_ENTRY(current_place);

SEXP synchronize() {
  synchronize_all();
  return R_NilValue;
}
GPUBLAS_ENTRY(synchronize);

SEXP info() {
  const RuntimeInfo found = runtime_info();
  Rcpp::CharacterVector names;
  Rcpp::CharacterVector capabilities;
  Rcpp::NumericVector memory;
  for (const DeviceInfo& device : found.devices) {
    names.push_back(device.name);
    capabilities.push_back(device.capability);
    memory.push_back(static_cast<double>(device.memory));
  }
  Rcpp::CharacterVector versions;
  for (const auto& [library, version] : found.versions) versions.push_back(version, library);
  return Rcpp::List::create(
      Named("backend") = found.on_gpu ? "cuda" : "cpu", Named("reason") = found.reason,
      Named("build") = found.build, Named("versions") = versions,
      Named("devices") = Rcpp::List::create(
          Named("name") = names, Named("capability") = capabilities, Named("memory") = memory));
}
GPUBLAS_ENTRY(info);

}  // namespace
}  // namespace gpublas::bindings
