#include "gam/term.h"

#include <utility>

#include "gam/spline.h"
#include "kernels/catalogue.h"

namespace gpublas::gam {
namespace {

using Form = MarginSpec::Form;

// Every sum of an element of `slow` and step * i for i < count, with i varying fastest.
std::vector<int> expand(const std::vector<int>& slow, Index count, Index step) {
  std::vector<int> sums;
  sums.reserve(slow.size() * count);
  for (const int start : slow) {
    for (Index i = 0; i < count; ++i) sums.push_back(static_cast<int>(start * step + i));
  }
  return sums;
}

// A column for each of the table's rows that `codes` pick, or for its first rows without codes.
HostMatrix picked(const HostMatrix& table, const int* codes, Index count) {
  HostMatrix values(table.cols, count);
  for (Index i = 0; i < count; ++i) {
    const Index row = codes == nullptr ? i : codes[i] - 1;
    for (Index j = 0; j < table.cols; ++j) values(j, i) = table(row, j);
  }
  return values;
}

// The same for a radial margin, whose points are counted from `first` without codes.
Matrix<double> picked(Backend& backend, const MarginSpec& spec, const int* codes, Index first,
                      Index count) {
  HostMatrix gathered(codes == nullptr ? 0 : count, length(spec.points));
  std::vector<const double*> points = spec.points;
  for (Index k = 0; k < gathered.cols; ++k) {
    for (Index i = 0; i < gathered.rows; ++i) gathered(i, k) = points[k][codes[i] - 1];
    points[k] = codes == nullptr ? points[k] + first : &gathered(0, k);
  }
  return evaluate(backend, spec.spline, points, count);
}

}  // namespace

Term::Part Term::prepare(const MarginSpec& spec) const {
  Part part{&spec};
  Index width = spec.form == Form::dense    ? spec.columns
                : spec.form == Form::radial ? spec.spline.coefficients.cols
                                            : spec.table.cols;
  part.columns = width;
  if (spec.form == Form::local) {
    const CubicSplines splines(spec.breaks);
    part.breaks = {*backend_, spec.breaks};
    part.table = {*backend_, width == 0 ? splines.local_table() : splines.table_of(spec.table)};
    if (width == 0) {
      part.columns = splines.size();
      width = kernels::kSplineOrder;
    }
  } else if (spec.form == Form::index && width == 0) {
    part.columns = spec.levels;
    width = 1;
  }
  part.margin.width = static_cast<int>(width);
  return part;
}

Term::Term(Backend& backend, const std::vector<MarginSpec>& specs) : backend_(&backend) {
  const auto cells_of = [](const Part& part) { return part.columns - part.margin.width + 1; };
  for (const MarginSpec& spec : specs) {
    const Part& part = parts_.emplace_back(prepare(spec));
    layout_.columns *= part.columns;
    layout_.bases = expand(layout_.bases, cells_of(part), part.columns);
    layout_.offsets = expand(layout_.offsets, part.margin.width, part.columns);
  }

  Index cell_stride = layout_.cells();
  Index value_stride = layout_.width();
  for (Part& part : parts_) {
    cell_stride /= cells_of(part);
    value_stride /= part.margin.width;
    part.margin.cell_stride = cells_of(part) > 1 ? static_cast<int>(cell_stride) : 0;
    std::vector<int> digits(layout_.width());
    for (Index v = 0; v < layout_.width(); ++v) {
      digits[v] = static_cast<int>(v / value_stride % part.margin.width);
    }
    part.digits = {backend, digits};
    part.margin.digits = part.digits.data();
  }
}

Index Term::bytes(Index rows) const {
  const Index copied = backend_->is_host() ? 0 : rows;
  Index total = 0;
  for (const Part& part : parts_) {
    const MarginSpec& spec = *part.spec;
    const Index tabulated = spec.table.cols + spec.spline.coefficients.cols + length(spec.points);
    total += spec.form == Form::dense ? copied * spec.columns * kBytes<double>
             : spec.form == Form::local
                 ? rows * (kBytes<int> + kBytes<double>)
                 : copied * kBytes<int> + std::min(rows, spec.levels) * tabulated * kBytes<double>;
  }
  return total;
}

// Rows that stay need the covariate only once.
void Term::locate(RowData& data, Part& part) const {
  if (part.codes.size() == 0) {
    part.codes = {*backend_, data.capacity()};
    part.positions = {*backend_, data.capacity()};
  }
  const Index count = data.held().count;
  Buffer<double> copy;
  const double* x = data.is_streamed() ? data.share(part.spec->values).data
                                       : visible(*backend_, part.spec->values, count, copy);
  backend_->for_each(
      count, 1, kernels::Locate{x, part.breaks.view(), part.codes.data(), part.positions.data()});
  part.margin.codes = part.codes.data();
  part.margin.positions = part.positions.data();
}

// A table that is longer than a streamed block is streamed too.
void Term::tabulate(RowData& data, Part& part) const {
  const MarginSpec& spec = *part.spec;
  const Block& held = data.held();
  const bool has_table = spec.form == Form::radial || !spec.table.empty();
  const auto make = [&](const int* codes, Index first, Index count) {
    part.table = {};
    part.table = spec.form == Form::radial
                     ? picked(*backend_, spec, codes, first, count)
                     : Matrix<double>(*backend_, picked(spec.table, codes, count));
  };
  if (has_table && data.is_streamed() && spec.levels > data.capacity()) {
    return make(spec.codes == nullptr ? nullptr : spec.codes + held.first, held.first, held.count);
  }
  if (spec.codes != nullptr) part.margin.codes = data.share(spec.codes).data;
  if (has_table && part.table.rows() == 0) make(nullptr, 0, spec.levels);
}

void Term::hold(RowData& data) {
  if (std::exchange(held_, data.held().number) == data.held().number) return;
  std::vector<kernels::Margin> margins;
  margins.reserve(parts_.size());
  for (Part& part : parts_) {
    if (part.spec->form == Form::dense) {
      part.margin.columns = data.share(part.spec->values, part.columns);
    } else if (part.spec->form == Form::local) {
      locate(data, part);
    } else {
      tabulate(data, part);
    }
    part.margin.table = part.table.view().data;
    margins.push_back(part.margin);
  }
  margins_ = {*backend_, margins};
}

void Term::evaluate(RowData& data, Index first_row, MatrixView<double> values, int* cells) {
  hold(data);
  const auto team = static_cast<int>(std::min<Index>(backend_->tuning().team, values.rows));
  backend_->for_each(team, values.cols,
                     kernels::EvaluateTerm{margins_.data(), static_cast<int>(margins_.size()), team,
                                           first_row - data.held().first, values, cells});
}

}  // namespace gpublas::gam
