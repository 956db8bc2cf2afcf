// The Matern correlation of any smoothness.
#pragma once

#include <vector>

namespace gpublas::gp {

// The series of kernels::MaternTable.
std::vector<double> matern_series(double shape);

}  // namespace gpublas::gp
