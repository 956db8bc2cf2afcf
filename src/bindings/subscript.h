// What one of R's subscripts selects. Base R itself resolves the rarer kinds.
#pragma once

#include <vector>

#include "bindings/object.h"
#include "dense/select.h"

namespace gpublas::bindings {

class Subscript {
 public:
  enum class Use { read, write };

  // Along dimension k. A symbol stands for all of it.
  static Subscript along(const Object& x, int k, SEXP index, Use use);
  // A subscript that counts through all the elements, or a matrix of coordinates.
  static Subscript of_elements(const Object& x, SEXP index, Use use);
  // The columns that the later dimensions make up together.
  static Subscript combined(const Object& x, const std::vector<Subscript>& all);

  Index count() const { return positions_.count; }
  bool has_missing() const;
  // Whether assigning to it could make a vector longer.
  bool may_reach_beyond() const { return may_reach_beyond_; }
  const Rcpp::RObject& names() const { return names_; }

  // To write, only the last of equal positions is kept, since a GPU writes in any order.
  dense::Positions positions(Backend& backend, Use use) const;

 private:
  Subscript() = default;
  Subscript(const Object& x, Index extent, SEXP names, SEXP index, Use use, bool strict);

  bool take_on_device(const Array& index, Index extent, Use use);
  bool take_plain(SEXP index, Index extent);
  void take_excluding(std::vector<double> excluded, Index extent);
  void take_listed(std::vector<double> listed);
  std::vector<double> on_host() const;

  dense::Positions positions_;
  std::vector<double> listed_;  // on the host, in place of `positions_`
  Rcpp::RObject names_;
  bool may_reach_beyond_ = false;
};

}  // namespace gpublas::bindings
