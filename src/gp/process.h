// A Gaussian process on fixed sites: its likelihood, kriging and conditional draws.
#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "gp/covariance.h"
#include "gp/sites.h"

namespace gpublas::gp {

// The first block has at least one site. The others have a row for each prediction site.
struct Sites {
  DistanceBlock observed;
  DistanceBlock cross;
  std::optional<DistanceBlock> predicted;
};

// In host memory. The trend's columns, of which there is at least one, are independent.
struct Data {
  using In = MatrixView<const double>;
  In y;
  In x;
  In new_x;
  In coefficients;  // a column for each response; empty if they are to be estimated
};

// Standard normal numbers in host memory. Each response's draws follow the last one's.
struct Normals {
  Data::In sites;
  Data::In trend;  // empty if the trend is known
};

class Process {
 public:
  // Works in the precision of the distances.
  static std::unique_ptr<Process> make(Sites sites);
  virtual ~Process() = default;

  virtual const Sites& sites() const = 0;
  virtual Index factorisations() const = 0;

  // One for each response. An estimated trend is at its maximum.
  virtual std::vector<double> log_likelihood(const Parameters& parameters, const Data& data) = 0;
  // The results are in host memory.
  virtual void krige(const Parameters& parameters, const Data& data, MatrixView<double> means,
                     double* variances) = 0;
  // `draw` is called once, while the back end is busy if it can be.
  virtual Array simulate(const Parameters& parameters, const Data& data,
                         const std::function<Normals()>& draw) = 0;
};

}  // namespace gpublas::gp
