#include "bindings/object.h"

#include <algorithm>

#include "bindings/host_data.h"
#include "bindings/placement.h"
#include "bindings/storage.h"

namespace gpublas::bindings {
namespace {

Object uploaded(SEXP x, Backend& backend, DataType precision, const char* name) {
  const Rcpp::Shield<SEXP> data(x == R_NilValue ? Rf_allocVector(LGLSXP, 0) : plain_data(x, name));
  return Object(upload_object(data, backend, type_of(data, precision), 0));
}

}  // namespace

Margin Object::margin(int k) const {
  SEXP labels = labels_of(handle);
  if (k >= XLENGTH(labels)) return {};
  SEXP names = VECTOR_ELT(labels, k);
  if (names != R_NilValue && (TYPEOF(names) != STRSXP || XLENGTH(names) != extent(k))) {
    fail_damaged("x");
  }
  SEXP titles = Rf_getAttrib(labels, R_NamesSymbol);
  return {names, titles == R_NilValue ? titles : STRING_ELT(titles, k)};
}

Outline& Outline::add(Index extent, Margin margin) {
  dimensions_.reserve(2);
  dimensions_.emplace_back(extent, std::move(margin));
  return *this;
}

void Outline::drop() {
  const auto is_one = [](const auto& dimension) { return dimension.first == 1; };
  if (std::ranges::all_of(dimensions_, is_one)) return;
  std::erase_if(dimensions_, is_one);
}

// Dimnames without any name are none.
Rcpp::RObject Outline::labels() const {
  bool named = false;
  bool titled = false;
  for (const auto& [extent, margin] : dimensions_) {
    named = named || margin.names != R_NilValue;
    titled = titled || margin.title != R_NilValue;
  }
  if (!named) return no_labels();
  const Index rank = length(dimensions_);
  Rcpp::List labels(rank);
  Rcpp::CharacterVector titles(rank);
  for (Index k = 0; k < rank; ++k) {
    const Margin& margin = dimensions_[k].second;
    labels[k] = margin.names;
    if (margin.title != R_NilValue) titles[k] = margin.title;
  }
  if (titled && rank > 1) labels.names() = titles;
  return static_cast<SEXP>(labels);
}

SEXP Outline::holding(const Array& fresh) const {
  const Rcpp::Shield<SEXP> shape(Rf_allocVector(REALSXP, length(dimensions_)));
  for (Index k = 0; k < length(dimensions_); ++k) {
    REAL(shape)[k] = static_cast<double>(dimensions_[k].first);
  }
  Array array = with_shape(fresh, shape);
  array.ld = std::max<Index>(array.rows, 1);
  return make_handle(array, shape, labels());
}

Object beside(SEXP x, const Array& like, const char* name) {
  if (!is_handle(x)) return uploaded(x, like.backend(), real_type(like.type), name);
  Object object(x, name);
  check_same_place(like.backend(), "x", object.array.backend(), name);
  return object;
}

std::vector<Object> together(const std::vector<Given>& operands) {
  Placement placement(Mixing::promote);
  for (const auto& [x, name] : operands) placement.consider(x, name);
  std::vector<Object> objects;
  objects.reserve(operands.size());
  for (const auto& [x, name] : operands) {
    objects.push_back(is_handle(x) ? Object(x, name)
                                   : uploaded(x, placement.backend(), placement.precision(), name));
  }
  return objects;
}

std::vector<Object> together(SEXP list) {
  std::vector<Given> operands(XLENGTH(list));
  for (Index k = 0; k < length(operands); ++k) operands[k] = {VECTOR_ELT(list, k), "..."};
  return together(operands);
}

DataType wider(DataType a, DataType b) { return std::min(a, b); }

namespace {

SEXP place_beside(SEXP x, SEXP like, SEXP name) {
  return beside(x, device_object(like), CHAR(Rf_asChar(name))).handle;
}
GPUBLAS_ENTRY(place_beside);

SEXP place_together(SEXP list) {
  const std::vector<Object> objects = together(list);
  Rcpp::List placed(objects.size());
  for (Index k = 0; k < length(objects); ++k) placed[k] = objects[k].handle;
  return placed;
}
GPUBLAS_ENTRY(place_together);

}  // namespace
}  // namespace gpublas::bindings
