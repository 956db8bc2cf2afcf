// Single precision through R's double precision routines.
#pragma once

#include "backend/cpu/backend.h"
#include "core/buffer.h"
#include "kernels/catalogue.h"

namespace gpublas::cpu {

// An operand as doubles: itself, or a widened copy of floats. R's tuned double precision is faster
// than single precision compiled with R's flags.
template <typename T>
class Widened {
 public:
  using Double = std::conditional_t<std::is_const_v<T>, const double, double>;

  explicit Widened(MatrixView<T> x) : x_(x) {
    if constexpr (std::is_same_v<T, Double>) {
      view = x;
    } else {
      copy_ = Matrix<double>(backend(), x.rows, x.cols);
      view = copy_.view();
      for_each(x.rows, x.cols, kernels::Copy<float, double>{x, copy_.view()});
    }
  }

  void write_back() const {
    if constexpr (!std::is_same_v<T, Double>) {
      for_each(x_.rows, x_.cols, kernels::Copy<double, float>{view, x_});
    }
  }

  MatrixView<Double> view;

 private:
  MatrixView<T> x_;
  Matrix<double> copy_;
};

// Calls routine(output, inputs...) with all of them as doubles.
template <typename Routine, typename T, typename... Inputs>
void in_double(Routine routine, MatrixView<T> output, Inputs... inputs) {
  const Widened<T> wide(output);
  routine(wide.view, Widened<const T>(inputs).view...);
  wide.write_back();
}

}  // namespace gpublas::cpu
