#include "bindings/storage.h"

#include <R_ext/Altrep.h>

#include <array>
#include <cstdio>

#include "backend/select.h"
#include "core/error.h"
#include "core/pages.h"

namespace gpublas::bindings {
namespace {

constexpr double kFormatVersion = 1;

R_altrep_class_t real_mirror;
R_altrep_class_t integer_mirror;

// R writes one vector at a time, so one host copy serves a whole list of objects.
struct {
  const Storage* of = nullptr;
  std::unique_ptr<std::byte[]> bytes;  // NOLINT(modernize-avoid-c-arrays): left uninitialised
} host_copy;

Stored* address(SEXP pointer) { return static_cast<Stored*>(R_ExternalPtrAddr(pointer)); }

void finalize(SEXP pointer) {
  delete address(pointer);
  R_ClearExternalPtr(pointer);
}

R_xlen_t mirror_length(SEXP mirror) {
  const Stored* stored = address(R_altrep_data1(mirror));
  return stored == nullptr ? 0 : stored->elements();
}

void* host_data(const Storage& storage) {
  if (storage.backend().is_host()) return storage.data();
  if (host_copy.of != &storage) {
    drop_host_copy();
    host_copy.bytes.reset(new std::byte[storage.size()]);  // NOLINT(modernize-make-unique)
    prefer_huge_pages(host_copy.bytes.get(), storage.size());
    storage.backend().download(storage.data(), host_copy.bytes.get(), storage.size());
    host_copy.of = &storage;
  }
  return host_copy.bytes.get();
}

// R's C code calls this, so no exception may leave it.
void* mirror_data(SEXP mirror, Rboolean /*writable*/) {
  if (mirror_length(mirror) == 0) return &host_copy;  // never read, but it must not be null
  std::array<char, kKiB> message{};
  try {
    return host_data(*address(R_altrep_data1(mirror))->storage);
  } catch (const std::exception& error) {
    std::snprintf(message.data(), message.size(), "%s", error.what());
  }
  // NOLINTNEXTLINE(readability-redundant-parentheses): Rcpp defines a macro of this name
  (Rf_error)("Cannot save a gpublas object. %s", message.data());
}

const void* mirror_data_for_reading(SEXP mirror) { return mirror_data(mirror, FALSE); }

void attach(SEXP pointer, const Stored& stored) {
  const R_altrep_class_t kind = stored.type == DataType::float64 ? real_mirror : integer_mirror;
  R_RegisterCFinalizerEx(pointer, finalize, FALSE);
  R_SetExternalPtrProtected(pointer, R_new_altrep(kind, pointer, R_NilValue));
  R_SetExternalPtrAddr(pointer, new Stored(stored));
}

void restore(SEXP pointer, const char* name) {
  SEXP header = R_ExternalPtrTag(pointer);
  SEXP data = R_ExternalPtrProtected(pointer);
  if (TYPEOF(header) != REALSXP || XLENGTH(header) == 0) fail_damaged(name);
  const double* fields = REAL(header);
  if (fields[0] > kFormatVersion) {
    fail(Fault::unsupported, "`", name, "` was saved in format ", fields[0],
         ", and this version of gpublas reads formats up to ", kFormatVersion,
         ". Update gpublas to open it.");
  }
  if (data == R_NilValue) fail(Fault::argument, "`", name, "` was released by `d_free()`.");
  if (fields[0] != kFormatVersion || XLENGTH(header) != 3 || !(fields[1] >= 1 && fields[1] <= 4)) {
    fail_damaged(name);
  }
  const auto type = static_cast<DataType>(static_cast<int>(fields[1]));
  const bool real = type == DataType::float64;
  if (TYPEOF(data) != (real ? REALSXP : INTSXP) ||
      static_cast<double>(XLENGTH(data)) != fields[2]) {
    fail_damaged(name);
  }
  const Rcpp::Shield<SEXP> kept(data);
  const auto* host = static_cast<const std::byte*>(DATAPTR_RO(data));
  attach(pointer,
         {std::make_shared<Storage>(current_backend(), host, XLENGTH(data) * element_bytes(type)),
          type});
}

}  // namespace

void fail_damaged(const char* name) {
  fail(Fault::argument, "`", name, "` is damaged: its stored data do not match its description.");
}

SEXP make_pointer(const Stored& stored) {
  const Rcpp::Shield<SEXP> header(Rf_allocVector(REALSXP, 3));
  REAL(header)[0] = kFormatVersion;
  REAL(header)[1] = static_cast<int>(stored.type);
  REAL(header)[2] = static_cast<double>(stored.elements());
  const Rcpp::Shield<SEXP> pointer(R_MakeExternalPtr(nullptr, header, R_NilValue));
  attach(pointer, stored);
  return pointer;
}

Stored read_pointer(SEXP pointer, const char* name) {
  if (address(pointer) == nullptr) restore(pointer, name);
  return *address(pointer);
}

bool is_freed(SEXP pointer) { return R_ExternalPtrProtected(pointer) == R_NilValue; }

void free_pointer(SEXP pointer) {
  finalize(pointer);
  R_SetExternalPtrProtected(pointer, R_NilValue);
}

void register_mirror_classes(DllInfo* library) {
  real_mirror = R_make_altreal_class("real_mirror", "gpublas", library);
  integer_mirror = R_make_altinteger_class("integer_mirror", "gpublas", library);
  // With no Serialized_state method, R saves a mirror as a plain vector.
  for (const R_altrep_class_t kind : {real_mirror, integer_mirror}) {
    R_set_altrep_Length_method(kind, mirror_length);
    R_set_altvec_Dataptr_method(kind, mirror_data);
    R_set_altvec_Dataptr_or_null_method(kind, mirror_data_for_reading);
  }
}

void drop_host_copy() { host_copy = {}; }

}  // namespace gpublas::bindings
