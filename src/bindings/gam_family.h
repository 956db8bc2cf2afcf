// Families as R describes them: a compiled one by its codes, or any other by R functions.
#pragma once

#include <memory>

#include "bindings/entry.h"
#include "gam/family.h"

namespace gpublas::bindings {

std::unique_ptr<gam::Family> read_family(const Rcpp::List& family, Backend& backend);

}  // namespace gpublas::bindings
