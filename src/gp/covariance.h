// A sum of covariance functions, ready to be evaluated on a back end.
#pragma once

#include <vector>

#include "core/array.h"
#include "kernels/covariance.h"

namespace gpublas::gp {

struct Parameters {
  std::vector<kernels::Component> components;  // at least one, and without their tables
  double nugget = 0;
  double error = 0;

  double variance() const;
  bool operator==(const Parameters& other) const;
};

class Covariance {
 public:
  Covariance(Backend& backend, Parameters parameters);

  // Writes that part of `result`.
  void evaluate(const kernels::Distances& distances, const Array& result, Part part,
                bool with_error) const;

 private:
  Parameters parameters_;
  std::vector<Buffer<double>> tables_;
  Buffer<kernels::Component> others_;
};

}  // namespace gpublas::gp
