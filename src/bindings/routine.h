// Binds a C++ routine to R by the types of its parameters, so that a routine costs one line here.
#pragma once

#include <array>
#include <optional>
#include <tuple>
#include <type_traits>
#include <utility>
#include <vector>

#include "bindings/placement.h"

namespace gpublas::bindings {

template <typename T>
T read_parameter(const Placement& placement, SEXP x, const char* name,
                 std::optional<Array>&& known) {
  if constexpr (std::is_same_v<T, blas::Input>) {
    return placement.input(x, name, std::move(known));
  } else if constexpr (std::is_same_v<T, blas::Optional>) {
    return T(x == R_NilValue ? blas::Input({}, name) : placement.input(x, name, std::move(known)));
  } else if constexpr (std::is_same_v<T, blas::Output>) {
    return Placement::output(x, name, std::move(known));
  } else if constexpr (std::is_same_v<T, blas::Target>) {
    return placement.target(x, name, std::move(known));
  } else {
    return read_argument<T>(x, name);
  }
}

// The operands of a call, and the R value of the last one that is written.
class Operands {
 public:
  void add(blas::Input& operand, SEXP /*given*/) { inputs_.push_back(&operand); }
  void add(blas::Optional& operand, SEXP /*given*/) { inputs_.push_back(&operand); }
  void add(blas::Output& operand, SEXP given);
  void add(blas::Target& operand, SEXP given) { add(static_cast<blas::Output&>(operand), given); }
  template <typename Scalar>
  void add(Scalar& /*scalar*/, SEXP /*given*/) {}

  void separate() const { blas::separate(inputs_, outputs_); }
  SEXP finish() const;

 private:
  std::vector<blas::Input*> inputs_;
  std::vector<blas::Output*> outputs_;
  SEXP last_output_ = R_NilValue;
};

template <auto kRoutine, Mixing kMixing>
struct Routine;

template <typename Result, typename... Parameters, Result (*kRoutine)(Parameters...),
          Mixing kMixing>
struct Routine<kRoutine, kMixing> {
  static constexpr std::size_t kArity = sizeof...(Parameters);
  template <typename>
  using Value = SEXP;
  static inline std::array<const char*, kArity> names;

  // The parameters' names are for errors.
  template <typename... Names>
  static bool name(Names... parameter_names) {
    static_assert(sizeof...(Names) == kArity);
    names = {parameter_names...};
    return true;
  }

  template <typename... Names>
  static bool add(const char* entry, Names... parameter_names) {
    return name(parameter_names...) && Entry<call>::add(entry);
  }

  static SEXP call(Value<Parameters>... values) {
    return run({values...}, std::make_index_sequence<kArity>());
  }

  template <std::size_t... kI>
  static SEXP run(const std::array<SEXP, kArity>& values, std::index_sequence<kI...> /*unused*/) {
    Placement placement(kMixing);
    std::array<std::optional<Array>, kArity> known{
        (std::is_base_of_v<blas::Input, std::decay_t<Parameters>>
             ? placement.consider(values[kI], names[kI])
             : std::nullopt)...};
    std::tuple<std::decay_t<Parameters>...> arguments{read_parameter<std::decay_t<Parameters>>(
        placement, values[kI], names[kI], std::move(known[kI]))...};
    Operands operands;
    (operands.add(std::get<kI>(arguments), values[kI]), ...);
    operands.separate();
    if constexpr (std::is_void_v<Result>) {
      std::apply(kRoutine, arguments);
      return operands.finish();
    } else {
      return Rf_ScalarReal(std::apply(kRoutine, arguments));
    }
  }
};

}  // namespace gpublas::bindings
