// Device objects as R's own functions see them: with extents and names, and beside R data.
#pragma once

#include <vector>

#include "bindings/arguments.h"
#include "bindings/handle.h"

namespace gpublas::bindings {

// The names along one dimension, and that dimension's own name. Either may be NULL.
struct Margin {
  Rcpp::RObject names;
  SEXP title = R_NilValue;
};

struct Object {
  Rcpp::RObject handle;
  Array array;

  explicit Object(SEXP x, const char* name = "x") : handle(x), array(device_object(x, name)) {}

  Index extent(int k) const { return static_cast<Index>(REAL(shape_of(handle))[k]); }
  Margin margin(int k) const;
  // As R's names(): NULL unless it is a vector.
  Rcpp::RObject names() const { return array.rank == 1 ? margin(0).names : Rcpp::RObject(); }

  // A new object with these extents and names.
  SEXP with_values(const Array& fresh) const {
    return make_handle(fresh, shape_of(handle), labels_of(handle));
  }
};

// The extents and names of a result, one dimension at a time.
class Outline {
 public:
  Outline& add(Index extent, Margin margin = {});
  Outline& add(const Object& x, int k) { return add(x.extent(k), x.margin(k)); }

  // Leaves out the extents of 1, as R's drop() does, unless that is all of them.
  void drop();

  // `fresh` is a new array without gaps.
  SEXP holding(const Array& fresh) const;
  Rcpp::RObject labels() const;

 private:
  std::vector<std::pair<Index, Margin>> dimensions_;
};

// `x` as a device object in the place of `like`. Real R values take its precision, and NULL is
// empty.
Object beside(SEXP x, const Array& like, const char* name);

// Brings operands to the place of those that are on a device, or else to the current back end.
struct Given {
  SEXP value;
  const char* name;
};
std::vector<Object> together(const std::vector<Given>& operands);
std::vector<Object> together(SEXP list);

// Of logical, integer, float and double, the later one.
DataType wider(DataType a, DataType b);

}  // namespace gpublas::bindings
