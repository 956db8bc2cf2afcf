// Means, spreads, covariances and norms. Results are doubles, and missing values spread unless
// they are skipped.
#pragma once

#include <optional>

#include "core/array.h"

namespace gpublas::dense {

// Of the columns of op(x).
Array means(const Array& x, Trans trans, bool skips_missing);

struct Standardised {
  Array values;  // in the precision of x
  Array centres;
  Array spreads;
};
// Centres or spreads that are not given are those of the values present, as in R's scale().
Standardised standardise(const Array& x, std::optional<Array> centres,
                         std::optional<Array> spreads);

struct Association {
  Array values;
  bool has_constant = false;  // only looked for in correlations
};
// Between the columns of x and those of y, or among those of x. In the precision given.
Association association(const Array& x, const std::optional<Array>& y, bool correlate,
                        DataType type);

enum class Norm { columns, rows, frobenius, largest };
double norm(Norm kind, const Array& x);

}  // namespace gpublas::dense
