#include "bindings/placement.h"

#include "backend/select.h"
#include "bindings/handle.h"
#include "bindings/host_data.h"
#include "core/error.h"
#include "dense/copy.h"

namespace gpublas::bindings {

void check_same_place(const Backend& a, const char* a_name, const Backend& b, const char* b_name) {
  if (&a == &b) return;
  fail(Fault::argument, "`", a_name, "` is on ", a.place(), " and `", b_name, "` is on ", b.place(),
       ". Move one with `d_setMatrix()` or `d_setVector()`.");
}

std::optional<Array> Placement::consider(SEXP x, const char* name) {
  if (!is_handle(x)) return {};
  Array array = read_handle(x, name);
  consider(array, name);
  return array;
}

void Placement::consider(const Array& array, const char* name) {
  if (backend_ != nullptr) check_same_place(*backend_, placed_by_, array.backend(), name);
  backend_ = &array.backend();
  placed_by_ = name;
  if (!is_real(array.type)) return;
  const bool mixed = typed_by_ != nullptr && type_ != array.type;
  if (mixed && mixing_ == Mixing::refuse) {
    fail(Fault::argument, "`", typed_by_, "` is ", type_name(type_), " and `", name, "` is ",
         type_name(array.type), ". A BLAS routine needs one precision: convert with `d_clone()`.");
  }
  type_ = mixed ? DataType::float64 : array.type;
  typed_by_ = name;
}

Backend& Placement::backend() const { return backend_ == nullptr ? current_backend() : *backend_; }

blas::Input Placement::input(SEXP x, const char* name, std::optional<Array> known) const {
  if (!known) return {upload(Rcpp::Shield<SEXP>(plain_data(x, name)), backend(), type_), name};
  return {dense::with_type(std::move(*known), type_), name};
}

blas::Output Placement::output(SEXP x, const char* name, std::optional<Array> known) {
  if (!known) fail_expecting(name, "a device object, since it is written", x);
  if (!is_real(known->type)) {
    fail(Fault::argument, "`", name, "` must be double or float, since it is written, not ",
         type_name(known->type), ".");
  }
  return {std::move(*known), name};
}

blas::Target Placement::target(SEXP x, const char* name, std::optional<Array> known) const {
  if (x == R_NilValue) return {backend(), type_, name};
  return blas::Target(output(x, name, std::move(known)));
}

}  // namespace gpublas::bindings
