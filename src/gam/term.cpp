#include "gam/term.h"

#include <utility>

#include "gam/spline.h"
#include "kernels/catalogue.h"

namespace gpublas::gam {
namespace {

// Every sum of an element of `slow` and step * i for i < count, with i varying fastest.
std::vector<int> expand(const std::vector<int>& slow, Index count, Index step) {
  std::vector<int> sums;
  sums.reserve(slow.size() * count);
  for (const int start : slow) {
    for (Index i = 0; i < count; ++i) sums.push_back(static_cast<int>(start * step + i));
  }
  return sums;
}

std::vector<double> by_rows(const HostMatrix& x) {
  std::vector<double> values(x.values.size());
  for (Index i = 0; i < x.rows; ++i) {
    for (Index j = 0; j < x.cols; ++j) values[i * x.cols + j] = x(i, j);
  }
  return values;
}

}  // namespace

Index Term::prepare(RowData& data, Index rows, const MarginSpec& spec, kernels::Margin& margin) {
  if (spec.form == MarginSpec::Form::dense) {
    margin.columns = {data.share(spec.values, rows * spec.columns), rows, spec.columns, rows};
    margin.width = static_cast<int>(spec.columns);
    return spec.columns;
  }

  if (spec.form == MarginSpec::Form::radial) {
    margin.codes = data.share(spec.codes, rows);
    tables_.push_back(gam::evaluate(*backend_, spec.spline, spec.points, spec.levels));
    margin.table = tables_.back().view().data;
    margin.width = static_cast<int>(tables_.back().rows());
    return margin.width;
  }

  Index columns = spec.levels;
  std::vector<double> table;
  if (spec.form == MarginSpec::Form::index) {
    margin.codes = data.share(spec.codes, rows);
    table = by_rows(spec.table);
  } else {
    const CubicSplines splines(spec.breaks);
    const Buffer<double> breaks(*backend_, spec.breaks);
    int* codes = integers_.emplace_back(*backend_, rows).data();
    double* positions = reals_.emplace_back(*backend_, rows).data();
    RowData passing(*backend_);
    backend_->for_each(
        rows, 1,
        kernels::Locate{passing.share(spec.values, rows), breaks.view(), codes, positions});
    margin.codes = codes;
    margin.positions = positions;
    margin.width = kernels::kSplineOrder;
    columns = splines.size();
    table = spec.table.empty() ? splines.local_table() : splines.table_of(spec.table);
  }
  margin.table = reals_.emplace_back(*backend_, table).data();
  if (spec.table.empty()) return columns;
  margin.width = static_cast<int>(spec.table.cols);
  return spec.table.cols;
}

Term::Term(Backend& backend, RowData& data, Index rows, const std::vector<MarginSpec>& specs)
    : backend_(&backend) {
  std::vector<kernels::Margin> margins(specs.size());
  std::vector<Index> cells;
  for (std::size_t m = 0; m < specs.size(); ++m) {
    const Index columns = prepare(data, rows, specs[m], margins[m]);
    cells.push_back(columns - margins[m].width + 1);
    layout_.columns *= columns;
    layout_.bases = expand(layout_.bases, cells.back(), columns);
    layout_.offsets = expand(layout_.offsets, margins[m].width, columns);
  }

  Index cell_stride = layout_.cells();
  Index value_stride = layout_.width();
  for (std::size_t m = 0; m < specs.size(); ++m) {
    cell_stride /= cells[m];
    value_stride /= margins[m].width;
    margins[m].cell_stride = cells[m] > 1 ? static_cast<int>(cell_stride) : 0;
    std::vector<int> digits(layout_.width());
    for (Index v = 0; v < layout_.width(); ++v) {
      digits[v] = static_cast<int>(v / value_stride % margins[m].width);
    }
    margins[m].digits = integers_.emplace_back(backend, digits).data();
  }
  margins_ = Buffer<kernels::Margin>(backend, margins);
}

void Term::evaluate(Index first_row, MatrixView<double> values, int* cells) const {
  const auto team = static_cast<int>(std::min<Index>(backend_->tuning().team, values.rows));
  backend_->for_each(team, values.cols,
                     kernels::EvaluateTerm{margins_.data(), static_cast<int>(margins_.size()), team,
                                           first_row, values, cells});
}

}  // namespace gpublas::gam
