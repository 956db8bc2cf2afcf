// One term of a model matrix: a row-wise Kronecker product of margins, the last varying fastest.
#pragma once

#include <vector>

#include "gam/row_data.h"
#include "gam/thin_plate.h"
#include "kernels/design.h"

namespace gpublas::gam {

// Pointers are to host memory, with one entry for each row.
struct MarginSpec {
  enum class Form {
    index,  // one indicator for each of `levels` codes
    local,  // the cubic B-splines over `breaks`, at `values`
    dense,  // the `columns` columns of `values`
    radial  // `spline` at `levels` points, which `codes` pick; or at each row's own, without codes
  };

  Form form = Form::dense;
  const int* codes = nullptr;  // from 1
  Index levels = 0;
  const double* values = nullptr;
  Index columns = 0;
  std::vector<double> breaks;
  // If given, an index or local margin's columns are multiplied by this, which makes it dense.
  HostMatrix table;
  ThinPlate spline;
  std::vector<const double*> points;
};

// Places `matrix` (an identity of `size` if empty) at a column of the term and a coefficient.
struct MapBlock {
  Index column;
  Index coefficient;
  Index size;
  HostMatrix matrix;
};

struct TermSpec {
  std::vector<MarginSpec> margins;
  std::vector<MapBlock> blocks;
};

class Term {
 public:
  Term(Backend& backend, RowData& data, Index rows, const std::vector<MarginSpec>& specs);

  const TermLayout& layout() const { return layout_; }

  // Fills one column of `values`, and one of `cells` unless that is null, for each row.
  void evaluate(Index first_row, MatrixView<double> values, int* cells) const;

 private:
  // Returns the number of columns that the margin spans.
  Index prepare(RowData& data, Index rows, const MarginSpec& spec, kernels::Margin& margin);

  Backend* backend_;
  TermLayout layout_;
  std::vector<Buffer<double>> reals_;
  std::vector<Matrix<double>> tables_;
  std::vector<Buffer<int>> integers_;
  Buffer<kernels::Margin> margins_;
};

}  // namespace gpublas::gam
