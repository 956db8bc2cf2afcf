#include "gp/covariance.h"

#include <algorithm>

#include "dense/cells.h"
#include "gp/matern.h"
#include "kernels/catalogue.h"

namespace gpublas::gp {

using kernels::Component;

double Parameters::variance() const {
  double sum = nugget;
  for (const Component& component : components) sum += component.sill;
  return sum;
}

bool Parameters::operator==(const Parameters& other) const {
  const auto same = [](const Component& a, const Component& b) {
    return a.model == b.model && a.sill == b.sill && a.range == b.range && a.shape == b.shape;
  };
  return nugget == other.nugget && error == other.error &&
         std::ranges::equal(components, other.components, same);
}

Covariance::Covariance(Backend& backend, Parameters parameters)
    : parameters_(std::move(parameters)) {
  for (Component& component : parameters_.components) {
    if (component.model != kernels::Model::matern || kernels::has_closed_form(component.shape)) {
      continue;
    }
    const Buffer<double>& table = tables_.emplace_back(backend, matern_series(component.shape));
    component.table = {table.data(), static_cast<int>(table.size() / kernels::MaternTable::kTerms)};
  }
  others_ = {backend, parameters_.components.data() + 1, length(parameters_.components) - 1};
}

void Covariance::evaluate(const kernels::Distances& distances, const Array& result, Part part,
                          bool with_error) const {
  result.backend().for_each(
      result.rows, result.cols,
      kernels::Covariances{distances, parameters_.components.front(), others_.view(),
                           parameters_.variance(), with_error ? parameters_.error : 0, part,
                           dense::cells_of(result)});
}

}  // namespace gpublas::gp
