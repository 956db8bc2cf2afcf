// Where a call runs, and in what precision.
#pragma once

#include <optional>

#include "bindings/arguments.h"

namespace gpublas::bindings {

// Float and double device operands promote in operators, and are an error in BLAS routines.
enum class Mixing { refuse, promote };

void check_same_place(const Backend& a, const char* a_name, const Backend& b, const char* b_name);

// Finds the back end and precision of one call's device operands, and brings the others there.
class Placement {
 public:
  explicit Placement(Mixing mixing) : mixing_(mixing) {}

  // Every operand is considered before any is read.
  std::optional<Array> consider(SEXP x, const char* name);
  void consider(const Array& array, const char* name);

  blas::Input input(SEXP x, const char* name, std::optional<Array> known) const;
  static blas::Output output(SEXP x, const char* name, std::optional<Array> known);
  blas::Target target(SEXP x, const char* name, std::optional<Array> known) const;

  Backend& backend() const;
  DataType precision() const { return type_; }

 private:
  Mixing mixing_;
  Backend* backend_ = nullptr;
  const char* placed_by_ = nullptr;
  DataType type_ = DataType::float64;
  const char* typed_by_ = nullptr;
};

}  // namespace gpublas::bindings
