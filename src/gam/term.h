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
  // `specs` must outlive this object.
  Term(Backend& backend, const std::vector<MarginSpec>& specs);

  const TermLayout& layout() const { return layout_; }

  // What it takes to hold this many rows.
  Index bytes(Index rows) const;

  // Fills one column of `values`, and one of `cells` unless that is null, for each row from
  // `first_row` on. `data` must hold those rows.
  void evaluate(RowData& data, Index first_row, MatrixView<double> values, int* cells);

 private:
  // A margin, and what it points to.
  struct Part {
    const MarginSpec* spec;
    kernels::Margin margin = {};
    Index columns = 0;
    Buffer<int> digits = {};
    Matrix<double> table = {};
    Buffer<double> breaks = {};
    Buffer<int> codes = {};
    Buffer<double> positions = {};
  };

  Part prepare(const MarginSpec& spec) const;
  void locate(RowData& data, Part& part) const;
  // A streamed table is made anew for each block, and is not uploaded ahead.
  void tabulate(RowData& data, Part& part) const;
  void hold(RowData& data);

  Backend* backend_;
  TermLayout layout_;
  std::vector<Part> parts_;
  Buffer<kernels::Margin> margins_;
  Index held_ = -1;
};

}  // namespace gpublas::gam
