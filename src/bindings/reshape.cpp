// Transposes, diagonals, and joining objects together.
#include <algorithm>

#include "bindings/object.h"
#include "core/error.h"
#include "dense/cells.h"
#include "dense/reshape.h"
#include "dense/select.h"

namespace gpublas::bindings {
namespace {

SEXP transpose(SEXP given) {
  const Object x(given);
  const Array matrix = blas::Input(x.array, "x").matrix().array;
  const bool is_line = matrix.rows == 1 || matrix.cols == 1;
  return Outline()
      .add(matrix.cols, x.margin(1))
      .add(x, 0)
      .holding(is_line ? dense::clone(matrix, matrix.type) : dense::transposed(matrix));
}
GPUBLAS_ENTRY(transpose);

SEXP diagonal(SEXP x) {
  return make_handle(dense::diagonal(blas::Input(device_object(x), "x").matrix().array));
}
GPUBLAS_ENTRY(diagonal);

// A copy of the matrix, with `value` recycled along its diagonal.
SEXP with_diagonal(SEXP given, SEXP value) {
  const Object x(given);
  const Array values = beside(value, x.array, "value").array;
  const Array result = dense::clone(x.array, wider(x.array.type, values.type));
  dense::fill(dense::diagonal_view(result), values);
  return x.with_values(result);
}
GPUBLAS_ENTRY(with_diagonal);

Array allocate_for(const std::vector<Object>& operands, Index rows, Index cols) {
  DataType type = DataType::logical;
  for (const Object& x : operands) type = wider(type, x.array.type);
  return Array::allocate(operands.front().array.backend(), type, 2, rows, cols);
}

SEXP concatenate(SEXP list) {
  const std::vector<Object> operands = together(list);
  Index size = 0;
  for (const Object& x : operands) size += x.array.size();
  const Array result = allocate_for(operands, size, 1);
  Index next = 0;
  for (const Object& x : operands) {
    dense::fill(result.block(next, 0, x.array.size(), 1), x.array);
    next += x.array.size();
  }
  return Outline().add(size).holding(result);
}
GPUBLAS_ENTRY(concatenate);

// Joins operands along one dimension. Anything but a matrix is one line, which is recycled.
class Binding {
 public:
  Binding(SEXP list, int along) : operands_(together(list)), along_(along) {
    const auto matrix = std::ranges::find_if(operands_, is_matrix);
    Index longest = 0;
    for (const Object& x : operands_) longest = std::max(longest, breadth_of(x));
    breadth_ = matrix == operands_.end() ? longest : breadth_of(*matrix);
    bool uneven = false;
    for (const Object& x : operands_) {
      if (is_matrix(x) && breadth_of(x) != breadth_) {
        fail(Fault::argument, "The matrices must have the same number of ",
             along == 1 ? "rows." : "columns.");
      }
      uneven = uneven || (breadth_of(x) > 0 && breadth_ % breadth_of(x) != 0);
      const Index lines = is_matrix(x)                         ? x.extent(along)
                          : x.array.size() > 0 || longest == 0 ? 1
                                                               : 0;
      starts_.push_back(starts_.back() + lines);
    }
    if (uneven) warn_of_recycling();
  }

  // `tags` name the lines that vectors give.
  SEXP result(const std::vector<SEXP>& tags) const {
    const Index lines = starts_.back();
    const Array values =
        allocate_for(operands_, along_ == 0 ? lines : breadth_, along_ == 0 ? breadth_ : lines);
    for (Index k = 0; k < length(operands_) && values.size() > 0; ++k) {
      const Index count = starts_[k + 1] - starts_[k];
      dense::fill(along_ == 0 ? values.block(starts_[k], 0, count, breadth_)
                              : values.block(0, starts_[k], breadth_, count),
                  operands_[k].array);
    }
    const std::array<Margin, 2> margins{Margin{joined_names(tags)}, Margin{shared_names()}};
    return Outline()
        .add(values.rows, margins[along_])
        .add(values.cols, margins[1 - along_])
        .holding(values);
  }

 private:
  static bool is_matrix(const Object& x) { return x.array.rank == 2; }
  Index breadth_of(const Object& x) const {
    return is_matrix(x) ? x.extent(1 - along_) : x.array.size();
  }

  Rcpp::RObject joined_names(const std::vector<SEXP>& tags) const {
    Rcpp::RObject joined;
    for (Index k = 0; k < length(operands_); ++k) {
      const bool matrix = is_matrix(operands_[k]);
      const Rcpp::RObject own = operands_[k].margin(along_).names;
      if (matrix && own == R_NilValue) continue;
      for (Index line = starts_[k]; line < starts_[k + 1]; ++line) {
        SEXP name = matrix ? STRING_ELT(own, line - starts_[k]) : tags[k];
        if (name == R_BlankString) continue;
        if (joined == R_NilValue) joined = allocate_vector(STRSXP, starts_.back());
        SET_STRING_ELT(joined, line, name);
      }
    }
    return joined;
  }

  Rcpp::RObject shared_names() const {
    for (const Object& x : operands_) {
      Rcpp::RObject names = is_matrix(x) ? x.margin(1 - along_).names : x.names();
      if (breadth_ > 0 && Rf_xlength(names) == breadth_) return names;
    }
    return {};
  }

  std::vector<Object> operands_;
  int along_;
  Index breadth_ = 0;
  std::vector<Index> starts_{0};
};

// `call` holds the operands' expressions, of which symbols serve as names if they are `deparsed`.
SEXP bind_lines(SEXP list, SEXP call, SEXP along, SEXP deparsed) {
  SEXP names = Rf_getAttrib(list, R_NamesSymbol);
  std::vector<SEXP> tags;
  for (SEXP rest = CDR(call); length(tags) < XLENGTH(list); rest = CDR(rest)) {
    SEXP tag = names == R_NilValue ? R_BlankString : STRING_ELT(names, length(tags));
    const bool by_symbol =
        tag == R_BlankString && Rf_asInteger(deparsed) > 0 && TYPEOF(CAR(rest)) == SYMSXP;
    tags.push_back(by_symbol ? PRINTNAME(CAR(rest)) : tag);
  }
  return Binding(list, Rf_asInteger(along) - 1).result(tags);
}
GPUBLAS_ENTRY(bind_lines);

}  // namespace
}  // namespace gpublas::bindings
